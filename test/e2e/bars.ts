/** Hourly bars of a wavy price, as a user's CSV file would hold them. */
export function barsCsv(count: number) {
  const price = (bar: number) => 100 + 5 * Math.sin(bar / 9) + 2 * Math.sin(bar / 2.3);
  const rows = Array.from({ length: count }, (_, bar) => {
    const [open, close] = [price(bar), price(bar + 1)];
    const prices = [open, Math.max(open, close) + 0.2, Math.min(open, close) - 0.2, close];
    const time = new Date(Date.UTC(2023, 0, 2, bar)).toISOString();
    return [time, ...prices.map((value) => value.toFixed(2)), 1000 + (bar % 7)].join();
  });
  return ['time,open,high,low,close,volume', ...rows].join('\n');
}
