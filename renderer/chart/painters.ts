import { formatCompact } from '../format';
import { faded, type Palette } from './look';
import type { Painter } from './overlay';

const MARK_SIZE = 9;

const colorOf = (side: number, palette: Palette): string => (side > 0 ? palette.long : palette.short);

/** Greys out the ranges that the agent has seen, and rules a line where each range starts. */
export const shadeRanges: Painter = ({ context, height, x }, { ranges, scale, palette }) => {
  ranges.forEach(({ start, end, heldOut }, index) => {
    const [left, right] = [x(scale.placeOf(start)), x(scale.placeOf(end))];
    context.fillStyle = faded(palette.muted, heldOut ? 0 : index === 0 ? 0.14 : 0.07);
    context.fillRect(left, 0, right - left, height);
    context.fillStyle = palette['line-strong'];
    if (index > 0) context.fillRect(Math.round(left), 0, 1, height);
  });
};

/** A range's name stays in sight for as long as any of the range does. */
export const nameRanges: Painter = ({ context, width, x }, { ranges, scale, palette }) => {
  context.font = `600 11px ${palette.font}`;
  for (const { start, end, label, heldOut } of ranges) {
    const [left, right] = [Math.max(0, x(scale.placeOf(start))), Math.min(width, x(scale.placeOf(end)))];
    const text = [label, label.split(' ')[0]].find((text) => context.measureText(text).width + 16 < right - left);
    context.fillStyle = heldOut ? palette.accent : palette.muted;
    if (text) context.fillText(text, Math.max(16, left + 8), 16);
  }
};

export const nameEquity: Painter = ({ context }, { palette }) => {
  context.font = `500 11px ${palette.font}`;
  context.fillStyle = palette.muted;
  context.fillText('Equity: each range starts afresh', 16, 15);
};

export const tintTrades: Painter = ({ context, height, x }, { window, scale, palette }) => {
  for (const { side, entryBar, exitBar } of window.trades) {
    const [left, right] = [x(scale.middleOf(entryBar)), x(scale.middleOf(exitBar))];
    context.fillStyle = faded(colorOf(side, palette), 0.07);
    context.fillRect(left, 0, Math.max(1, right - left), height);
  }
};

/** Its tip is at the point, and it points up for a long and down for a short. */
function traceArrow(context: CanvasRenderingContext2D, x: number, y: number, side: number, size: number): void {
  context.beginPath();
  context.moveTo(x, y);
  context.lineTo(x - 0.65 * size, y + side * size);
  context.lineTo(x + 0.65 * size, y + side * size);
  context.closePath();
}

/** An arrow at each entry's fill price, a ring at each exit's, and a line between the two. */
export const markTrades: Painter = ({ context, width, x, y }, { window, scale, palette }) => {
  const shapes = window.trades
    .map((trade) => ({
      ...trade,
      color: colorOf(trade.side, palette),
      entry: [x(scale.middleOf(trade.entryBar)), y(trade.entryPrice)] as const,
      exit: [x(scale.middleOf(trade.exitBar)), y(trade.exitPrice)] as const,
    }))
    .filter(({ entry, exit }) => exit[0] > -MARK_SIZE && entry[0] < width + MARK_SIZE);

  context.lineWidth = 1.5;
  for (const { color, entry, exit, open } of shapes) {
    context.strokeStyle = color;
    context.setLineDash([4, 3]);
    context.beginPath();
    context.moveTo(...entry);
    context.lineTo(...exit);
    context.stroke();
    if (open) continue;
    context.setLineDash([]);
    context.fillStyle = palette.surface;
    context.beginPath();
    context.arc(...exit, 3.5, 0, 2 * Math.PI);
    context.fill();
    context.stroke();
  }

  // Entries go on top, since a flip puts one on the exit before it.
  context.setLineDash([]);
  context.lineWidth = 2.5;
  context.strokeStyle = palette.surface;
  for (const { color, entry, side } of shapes) {
    traceArrow(context, ...entry, side, MARK_SIZE);
    context.stroke();
    context.fillStyle = color;
    context.fill();
  }
};

/** Counts of entries: longs under their candles and shorts over them. */
export const markMergedTrades: Painter = ({ context, x, y }, { window, scale, palette }) => {
  context.font = `500 10px ${palette.font}`;
  context.textAlign = 'center';
  context.textBaseline = 'middle';
  for (const { start, end, longs, shorts, low, high } of window.mergedMarks) {
    const middle = x((scale.placeOf(start) + scale.placeOf(end)) / 2);
    const mark = (side: number, count: number, price: number): void => {
      if (count === 0) return;
      context.fillStyle = colorOf(side, palette);
      traceArrow(context, middle, y(price) + side * 4, side, 6);
      context.fill();
      context.fillText(formatCompact(count), middle, y(price) + side * 18);
    };
    mark(1, longs, low);
    mark(-1, shorts, high);
  }
};

/** A merged candle's line passes through its last close only; this shows how far equity went within it. */
export const showEquityExtremes: Painter = ({ context, x, y }, { window, palette }) => {
  const colors = { buyAndHold: faded(palette.muted, 0.22), equity: faded(palette.accent, 0.35) };
  for (const curve of ['buyAndHold', 'equity'] as const) {
    context.fillStyle = colors[curve];
    window.candles.forEach(({ [curve]: { low, high } }, index) => {
      if (high > low) context.fillRect(x(index), y(high), x(1) - x(0), y(low) - y(high));
    });
  }
};
