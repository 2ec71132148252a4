// What is drawn behind and around the series. Trades' marks and the legends have files of their own.
import { comparedLines, faded } from './look';
import type { Painter } from './overlay';

/** The height of the strip of positions at the foot of the prices, and of the line of legend over each pane. */
export const STRIP_PIXELS = 14;
export const LEGEND_PIXELS = 20;

/** Greys out the ranges that are no result, and rules a line where each range starts. */
export const shadeRanges: Painter = ({ context, height, x }, { inspection, scale, palette }) => {
  inspection.ranges.forEach(({ start, end, outOfSample }, index) => {
    const [left, right] = [x(scale.placeOf(start)), x(scale.placeOf(end))];
    context.fillStyle = faded(palette.muted, outOfSample ? 0 : index === 0 ? 0.13 : 0.06);
    context.fillRect(left, 0, right - left, height);
    context.fillStyle = palette['line-strong'];
    if (index > 0) context.fillRect(Math.round(left), 0, 1, height);
  });
};

/** In a study, each fold's model hands over to the next on one running account. */
export const ruleHandovers: Painter = ({ context, height, x }, { inspection, scale, palette }) => {
  context.strokeStyle = palette['line-strong'];
  context.setLineDash([3, 3]);
  context.beginPath();
  for (const row of inspection.handovers) {
    const at = Math.round(x(scale.placeOf(row))) + 0.5;
    context.moveTo(at, 0);
    context.lineTo(at, height);
  }
  context.stroke();
};

/** A range's name stays in sight for as long as any of the range does. */
export const nameRanges: Painter = ({ context, width, x }, { inspection, scale, palette }) => {
  context.font = `600 11px ${palette.font}`;
  for (const { start, end, label, role, outOfSample } of inspection.ranges) {
    const [left, right] = [Math.max(8, x(scale.placeOf(start))), Math.min(width, x(scale.placeOf(end)))];
    const text = [`${label} (${role})`, label].find((text) => context.measureText(text).width + 16 < right - left);
    context.fillStyle = outOfSample ? palette.accent : palette.muted;
    if (text) context.fillText(text, left + 8, LEGEND_PIXELS + 14);
  }
};

/** A tint for as long as a position is held, and a strip with the long share over its middle and the short under. */
export const showPositions: Painter = ({ context, height, x }, { window, palette }) => {
  const half = STRIP_PIXELS / 2;
  const [{ start, end }] = window.candles;
  const isClose = end - start === 1 || window.mergedMarks.length === 0;
  window.candles.forEach(({ long, short }, index) => {
    const left = Math.round(x(index));
    const width = Math.round(x(index + 1)) - left;
    context.fillStyle = faded(long > short ? palette.long : palette.short, 0.075 * Math.abs(long - short));
    // From afar the tints would be mere stripes.
    if (isClose) context.fillRect(left, 0, width, height - STRIP_PIXELS);
    context.fillStyle = faded(palette.long, 0.8);
    context.fillRect(left, height - half, width, -long * (half - 1));
    context.fillStyle = faded(palette.short, 0.8);
    context.fillRect(left, height - half, width, short * (half - 1));
  });
};

/** A tick has one price, so its candle would be a dash. */
export const joinTicks: Painter = ({ context, x, y }, { window, palette }) => {
  if (window.timeframe !== 'tick') return;
  const points = window.candles.map(({ close }, index) => [x(index + 0.5), y(close)] as const);
  context.strokeStyle = context.fillStyle = faded(palette.text, 0.7);
  context.beginPath();
  for (const point of points) context.lineTo(...point);
  context.stroke();
  if (x(1) - x(0) < 6) return;
  context.beginPath();
  for (const point of points) {
    context.moveTo(...point);
    context.arc(...point, 2, 0, 2 * Math.PI);
  }
  context.fill();
};

/** Long's probability hangs from the top and short's stands on the foot; the gap is flat's. Or else the target. */
export const showSignals: Painter = ({ context, height, x, y }, { window, palette }) => {
  const room = Math.max(0, height - LEGEND_PIXELS);
  window.candles.forEach(({ outputs, target }, index) => {
    const left = Math.round(x(index));
    const fill = (color: string, top: number, extent: number): void => {
      context.fillStyle = faded(color, 0.42);
      context.fillRect(left, top, Math.round(x(index + 1)) - left, extent);
    };
    if (!outputs) return fill(target > 0 ? palette.long : palette.short, y(0), y(target) - y(0));
    fill(palette.long, LEGEND_PIXELS, outputs.long * room);
    fill(palette.short, height, -outputs.short * room);
  });
};

/** A merged candle's line passes through its last close only; this shows how far equity went within it. */
export const showEquityExtremes: Painter = ({ context, x, y }, { window, palette }) => {
  const lines = comparedLines(palette);
  window.candles.forEach(({ equity, buyAndHold, compared }, index) => {
    const band = ({ low, high }: typeof equity, color: string): void => {
      context.fillStyle = color;
      if (high > low) context.fillRect(x(index), y(high), x(1) - x(0), y(low) - y(high));
    };
    band(buyAndHold, faded(palette.muted, 0.2));
    compared.forEach((curve, line) => band(curve, faded(lines[line].color, 0.18)));
    band(equity, faded(palette.accent, 0.3));
  });
};

export const markSelectedBar: Painter = ({ context, height, x }, { selection, scale, palette }) => {
  if (!selection) return;
  const width = Math.max(2, x(1) - x(0));
  context.fillStyle = faded(palette.accent, width > 5 ? 0.2 : 0.55);
  context.fillRect(x(scale.middleOf(selection.bar)) - width / 2, 0, width, height);
};
