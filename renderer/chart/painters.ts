// What is drawn behind and around the series. Trades' marks and the legends have files of their own.
import type { Candle } from '../../src/contract/chart';
import { comparedLines, faded } from './look';
import type { Painter, Scene, Surface } from './overlay';
import { looksFolded } from './pane-layout';

/** The height of the strip of positions at the foot of the prices, and of the line of legend over each pane. */
export const STRIP_PIXELS = 14;
export const LEGEND_PIXELS = 20;

/** The candles on the pane, each with its whole pixels. Two thirds of a window are in reserve beyond the edges. */
export function columnsInSight(
  { width, x }: Surface,
  { window }: Scene,
): { candle: Candle; left: number; width: number }[] {
  const placeAt = (pixel: number): number => (pixel - x(0)) / (x(1) - x(0));
  const first = Math.max(0, Math.floor(placeAt(0)));
  return window.candles.slice(first, Math.max(first, Math.ceil(placeAt(width)))).map((candle, index) => {
    const left = Math.round(x(first + index));
    return { candle, left, width: Math.round(x(first + index + 1)) - left };
  });
}

/** A folded pane keeps its series, so that it opens at once, and shows only its legend. */
export const coverIfFolded: Painter = ({ context, width, height }, { palette }) => {
  context.fillStyle = palette.surface;
  if (looksFolded(height)) context.fillRect(0, 0, width, height);
};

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

/** A tint for as long as a position is held, and a strip with the long fraction over its middle and the short under. */
export const showPositions: Painter = (surface, scene) => {
  const { context, height } = surface;
  const { window, palette } = scene;
  const columns = columnsInSight(surface, scene);
  const half = STRIP_PIXELS / 2;
  context.fillStyle = faded(palette.long, 0.8);
  for (const { candle, left, width } of columns)
    context.fillRect(left, height - half, width, -candle.long * (half - 1));
  context.fillStyle = faded(palette.short, 0.8);
  for (const { candle, left, width } of columns)
    context.fillRect(left, height - half, width, candle.short * (half - 1));

  // From afar the tints would be mere stripes.
  const [{ start, end }] = window.candles;
  if (end - start > 1 && window.mergedMarks.length > 0) return;
  for (const { candle, left, width } of columns) {
    const lean = candle.long - candle.short;
    context.fillStyle = faded(lean > 0 ? palette.long : palette.short, 0.075 * Math.abs(lean));
    context.fillRect(left, 0, width, height - STRIP_PIXELS);
  }
};

/** A tick has one price, and so has a bar of a file of closes. Their candles would be dashes. */
export const isLineOfPrices = ({ timeframe, candles }: Scene['window']): boolean =>
  timeframe === 'tick' || candles.every(({ high, low }) => high === low);

export const joinTicks: Painter = ({ context, x, y }, { window, palette }) => {
  if (!isLineOfPrices(window)) return;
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
export const showSignals: Painter = (surface, scene) => {
  const { context, height, y } = surface;
  const columns = columnsInSight(surface, scene);
  const room = Math.max(0, height - LEGEND_PIXELS);
  for (const side of ['long', 'short'] as const) {
    context.fillStyle = faded(scene.palette[side], 0.42);
    const [base, reach] = side === 'long' ? [LEGEND_PIXELS, room] : [height, -room];
    for (const { candle, left, width } of columns) {
      const { outputs, target } = candle;
      if (outputs) context.fillRect(left, base, width, outputs[side] * reach);
      else if (side === (target > 0 ? 'long' : 'short')) context.fillRect(left, y(0), width, y(target) - y(0));
    }
  }
};

/** A merged candle's line passes through its last close only; this shows how far equity went within it. */
export const showEquityExtremes: Painter = (surface, scene) => {
  const { context, y } = surface;
  const { window, palette } = scene;
  const columns = columnsInSight(surface, scene);
  const band = (color: string, of: (candle: Candle) => Candle['equity']): void => {
    context.fillStyle = color;
    for (const { candle, left, width } of columns) {
      const { low, high } = of(candle);
      if (high > low) context.fillRect(left, y(high), width, y(low) - y(high));
    }
  };
  if (!scene.hidesBenchmark) band(faded(palette.muted, 0.2), ({ buyAndHold }) => buyAndHold);
  comparedLines(palette)
    .slice(0, window.candles[0].compared.length)
    .forEach(({ color }, line) => band(faded(color, 0.18), ({ compared }) => compared[line]));
  band(faded(palette.accent, 0.3), ({ equity }) => equity);
};

export const markSelectedBar: Painter = ({ context, height, x }, { selection, scale, palette }) => {
  if (!selection) return;
  const width = Math.max(2, x(1) - x(0));
  context.fillStyle = faded(palette.accent, width > 5 ? 0.2 : 0.55);
  context.fillRect(x(scale.middleOf(selection.bar)) - width / 2, 0, width, height);
};

/** A pale band over all the values that a formula took within each merged candle. */
export const showFormulaExtremes =
  (index: number): Painter =>
  (surface, scene) => {
    const { context, y } = surface;
    context.fillStyle = faded(scene.palette.accent, 0.16);
    for (const { candle, left, width } of columnsInSight(surface, scene)) {
      const value = candle.formulas[index];
      if (value) context.fillRect(left, y(value.high), width, y(value.low) - y(value.high));
    }
  };
