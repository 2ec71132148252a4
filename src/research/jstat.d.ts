declare module 'jstat' {
  type Normal = (x: number, mean: number, deviation: number) => number;
  const jStat: { normal: { cdf: Normal; inv: Normal } };
  export default jStat;
}
