// Times are UTC microseconds in a float64, which is exact until the year 2255.
export const SECOND = 1e6;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** ISO 8601 in UTC, with only as many decimals as the time needs. */
export function formatTime(microseconds: number): string {
  const seconds = Math.floor(microseconds / SECOND);
  const whole = new Date(seconds * 1000).toISOString().slice(0, -5);
  const fraction = microseconds - seconds * SECOND;
  return fraction === 0 ? `${whole}Z` : `${whole}.${String(fraction).padStart(6, '0').replace(/000$/, '')}Z`;
}

const UNITS = [
  ['w', 7 * DAY],
  ['d', DAY],
  ['h', HOUR],
  ['m', MINUTE],
  ['s', SECOND],
] as const;

/** "5m", "1d"; "tick" for trades kept one by one. */
export function formatInterval(interval: number | null): string {
  if (interval === null) return 'tick';
  const [unit, length] = UNITS.find(([, length]) => interval % length === 0) ?? ['ms', 1000];
  return `${interval / length}${unit}`;
}
