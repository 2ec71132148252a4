declare module 'jstat' {
  type Normal = (x: number, mean: number, deviation: number) => number;
  const jStat: {
    normal: { cdf: Normal; inv: Normal };
    beta: { inv(probability: number, alpha: number, beta: number): number };
  };
  export default jStat;
}
