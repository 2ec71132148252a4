import type { Adjustment } from '../contract/datasets';
import type { Bars, Market, WrittenBars } from './bars';
import { parseTime } from './clock';
import { firstRowFrom } from './ranges';

/** The confirmed splits and rolls that fall inside the bars, each with the first row at its new price level. */
export function placeAdjustments(time: Float64Array, adjustments: Adjustment[]): (Adjustment & { row: number })[] {
  return adjustments
    .filter(({ confirmed }) => confirmed)
    .map((adjustment) => ({ ...adjustment, row: firstRowFrom(time, parseTime(adjustment.time)) }))
    .filter(({ row }) => row > 0 && row < time.length);
}

/** For each bar, the product of the ratios that come after it; null when there are none. */
function laterRatios(length: number, placed: { row: number; ratio: number }[]): Float64Array | null {
  if (placed.length === 0) return null;
  const factors = new Float64Array(length).fill(1);
  for (const { row, ratio } of placed) factors[row - 1] *= ratio;
  for (let row = length - 2; row >= 0; row--) factors[row] *= factors[row + 1];
  return factors;
}

/** An adjusted close that is only a copy of the close allows for nothing. */
export const isAdjustedByVendor = ({ adjustedClose, close }: WrittenBars): boolean =>
  adjustedClose?.some((price, row) => price !== close[row]) ?? false;

/** Whether the adjusted close steps by about this ratio at a bar. Vendors may be a day out with a dividend. */
export function isInAdjustedClose(
  bars: WrittenBars,
  row: number,
  { kind, ratio }: Pick<Adjustment, 'kind' | 'ratio'>,
): boolean {
  const { adjustedClose, close } = bars;
  if (!adjustedClose) return false;
  const step = (at: number): number => adjustedClose[at - 1] / close[at - 1] / (adjustedClose[at] / close[at]);
  return (kind === 'dividend' ? [row, row - 1, row + 1] : [row]).some(
    (at) => Math.log(step(at)) / Math.log(ratio) > 0.5,
  );
}

function vendorFactors(adjustedClose: Float64Array, close: Float64Array, placed: ReturnType<typeof placeAdjustments>) {
  const missed = laterRatios(
    close.length,
    placed.filter(({ missedByVendor }) => missedByVendor),
  );
  return adjustedClose.map((price, row) => (price / close[row]) * (missed?.[row] ?? 1));
}

/** Scales earlier prices so that a split, a roll or a dividend is no move. The latest prices stay as written. */
export function adjust(
  written: WrittenBars,
  adjustments: Adjustment[],
): Pick<Market, 'bars' | 'adjustment' | 'firstFactors' | 'writtenVolume'> {
  const { adjustedClose, ...bars } = written;
  const placed = placeAdjustments(bars.time, adjustments);
  const adjustment =
    adjustedClose && isAdjustedByVendor(written)
      ? vendorFactors(adjustedClose, bars.close, placed)
      : laterRatios(bars.time.length, placed);
  if (!adjustment) return { bars, adjustment };

  const scaled = (prices: Float64Array): Float64Array => prices.map((price, row) => price * adjustment[row]);
  const splits = placed.filter(({ kind }) => kind === 'split');
  const shares = laterRatios(bars.time.length, splits);
  return {
    adjustment,
    firstFactors: { price: adjustment[0], volume: 1 / (shares?.[0] ?? 1) },
    ...(bars.volume && shares && { writtenVolume: bars.volume }),
    bars: {
      ...bars,
      open: scaled(bars.open),
      high: scaled(bars.high),
      low: scaled(bars.low),
      close: scaled(bars.close),
      volume: bars.volume && shares ? bars.volume.map((volume, row) => volume / shares[row]) : bars.volume,
    },
  };
}

/** In logs. A 5:4 split is the smallest usual one. */
export const LARGE_JUMP = 0.21;

/** A bar's open over the close before it. */
export const jumpAt = ({ open, close }: Pick<Bars, 'open' | 'close'>, row: number): number =>
  open[row] / close[row - 1];
