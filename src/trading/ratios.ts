/** A figure, or the reason that it has no value. */
export type Figure = number | { undefinedBecause: string };

export const because = (undefinedBecause: string): Figure => ({ undefinedBecause });

export function mean(values: ArrayLike<number>): number {
  let sum = 0;
  for (let i = 0; i < values.length; i++) sum += values[i];
  return sum / values.length;
}

export function sampleDeviation(values: ArrayLike<number>): number {
  const centre = mean(values);
  let squares = 0;
  for (let i = 0; i < values.length; i++) squares += (values[i] - centre) ** 2;
  return Math.sqrt(squares / (values.length - 1));
}

export function sharpe(returns: ArrayLike<number>, periodsPerYear: number): Figure {
  if (returns.length < 2) return because('the range is shorter than two days');
  const [average, deviation] = [mean(returns), sampleDeviation(returns)];
  // Rounding leaves equal returns a deviation just above zero, which would give a ratio in the trillions.
  if (deviation <= 1e-9 * Math.abs(average)) return because('the returns do not vary');
  return (average / deviation) * Math.sqrt(periodsPerYear);
}

export function sortino(returns: ArrayLike<number>, periodsPerYear: number): Figure {
  if (returns.length < 2) return because('the range is shorter than two days');
  let squares = 0;
  for (let i = 0; i < returns.length; i++) squares += Math.min(0, returns[i]) ** 2;
  if (squares === 0) return because('no day lost money');
  return (mean(returns) / Math.sqrt(squares / returns.length)) * Math.sqrt(periodsPerYear);
}

/** The deepest fall from a peak as a positive fraction of it, the largest in money, and the longest time under one. */
export function drawdown(capital: number, equity: ArrayLike<number>, time: ArrayLike<number>) {
  let peak = capital;
  let trough = capital;
  let peakTime = time[0];
  let under = false;
  let [deepest, largest, longest] = [0, 0, 0];
  for (let i = 0; i < equity.length; i++) {
    if ((under || equity[i] < peak) && time[i] - peakTime > longest) longest = time[i] - peakTime;
    under = equity[i] < peak;
    if (!under) {
      peak = trough = equity[i];
      peakTime = time[i];
    } else if (equity[i] < trough) {
      trough = equity[i];
      deepest = Math.max(deepest, (peak - trough) / peak);
      largest = Math.max(largest, peak - trough);
    }
  }
  return { deepest, largest, longest };
}
