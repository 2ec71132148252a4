// Each pane's figures at the crosshair. They are on the canvas, so that a picture of the chart has them.
import type { Candle } from '../../src/contract/chart';
import { formatSize, formatWeight } from '../../src/presentation/contributions';
import { brief, compact, fixed, formatPrice, money, percent, significant } from '../../src/presentation/format';
import { formatMetric } from '../../src/presentation/metrics';
import { benchmarkOf } from '../../src/presentation/results';
import { formatMoment } from '../../src/presentation/times';
import { comparedLines, faded, formulaLine } from './look';
import type { Painter, Scene } from './overlay';
import { looksFolded } from './pane-layout';

interface Entry {
  label: string;
  value: string;
  /** How its series is drawn. */
  sample?: { color: string; width: number; dash?: number[] };
}
export type Legend = (candle: Candle, scene: Scene) => Entry[];

/** A folded pane's buttons are always over the end of its legend. */
const PANE_BUTTONS_PIXELS = 64;
const MOST_LETTERS = 44;
/** It loses its middle, since related names and formulas differ at their ends. */
const shortened = (text: string, most: number): string =>
  text.length > most + 1 ? `${text.slice(0, most / 2)}…${text.slice(-most / 2)}` : text;

const moment: Legend = ({ time }, { window, zone, inspection }) => [
  { label: window.timeframe, value: formatMoment(time, zone, inspection.fixedZone !== null) },
];

const figures: Legend = ({ open, high, low, close, volume }, { window }) => [
  ...Object.entries(window.timeframe === 'tick' ? { Price: close } : { O: open, H: high, L: low, C: close }).map(
    ([label, price]) => ({ label, value: formatPrice(price) }),
  ),
  ...(volume === null ? [] : [{ label: 'Volume', value: compact(volume) }]),
];

const prices: Legend = (candle, scene) => [...moment(candle, scene), ...figures(candle, scene)];

const signals: Legend = ({ outputs, target, weight, start, end }, { palette }) =>
  outputs
    ? [
        { label: 'Long', value: percent(outputs.long, 0), sample: { color: faded(palette.long, 0.6), width: 8 } },
        { label: 'Flat', value: percent(outputs.flat, 0) },
        { label: 'Short', value: percent(outputs.short, 0), sample: { color: faded(palette.short, 0.6), width: 8 } },
        { label: 'Value', value: brief(outputs.value), sample: { color: palette.text, width: 1 } },
      ]
    : [
        { label: end - start > 1 ? 'Mean position wanted' : 'Position wanted', value: fixed(target, 2) },
        ...(weight === undefined
          ? []
          : [{ label: end - start > 1 ? 'Mean weight' : 'Weight', value: formatWeight(weight) }]),
      ];

const equity: Legend = (
  { equity, buyAndHold, benchmarkScale, compared },
  { inspection, isSuspect, hidesBenchmark, palette },
) => [
  {
    label: `${inspection.member ? "Capital + this member's profit" : 'Equity'}${isSuspect ? ' (suspect)' : ''}`,
    value: money(equity.close),
    sample: { color: palette.accent, width: 2 },
  },
  ...(hidesBenchmark
    ? []
    : [
        {
          label:
            (inspection.member ? 'The same under equal weight' : benchmarkOf(inspection.accounting).label) +
            (benchmarkScale === undefined ? '' : ` × ${significant(benchmarkScale, 2)}`),
          value: money(buyAndHold.close),
          sample: { color: palette.muted, width: 1 },
        },
      ]),
  // The window can lag a change of models by a moment.
  ...compared.slice(0, inspection.compared.length).map(({ close }, index) => ({
    label: shortened(inspection.compared[index].name, MOST_LETTERS / 2),
    value: money(close),
    sample: { ...comparedLines(palette)[index], width: 2 },
  })),
];

const drawdown: Legend = ({ drawdown }) => [{ label: 'Drawdown', value: formatMetric('maxDrawdown', drawdown) }];

const exposure: Legend = ({ portfolio }, { palette }) =>
  portfolio
    ? [
        { label: 'Gross exposure', value: formatSize(portfolio.gross), sample: { color: palette.text, width: 1 } },
        { label: 'Net', value: formatWeight(portfolio.net), sample: { color: palette.accent, width: 2 } },
      ]
    : [];

const weights: Legend = ({ portfolio }, { window }) =>
  portfolio
    ? [
        { label: 'Net weights wanted', value: '' },
        ...window.lanes.map(({ label }, lane) => ({
          label,
          value: formatWeight(portfolio.long[lane] - portfolio.short[lane]),
        })),
      ]
    : [];

export const formatFormulaValue = (value: number): string =>
  Math.abs(value) >= 1e6
    ? compact(value, 4)
    : value === 0 || Math.abs(value) >= 1e-4
      ? significant(value, 4)
      : brief(value);

/** Of one of the window's formulas. */
export const formulaLegend =
  (index: number): Legend =>
  ({ formulas }, { window, palette }) => {
    // A pane can outlast its formula by a frame.
    if (index >= window.formulas.length) return [];
    const [{ formula, onPrices }, value] = [window.formulas[index], formulas[index]];
    const label = shortened(formula, MOST_LETTERS);
    const sample = onPrices ? formulaLine(palette, window.formulas, index) : undefined;
    return [{ label, value: value ? (onPrices ? formatPrice : formatFormulaValue)(value.close) : 'empty', sample }];
  };

const formulasOnPrices: Legend = (candle, scene) =>
  scene.window.formulas.flatMap(({ onPrices }, index) => (onPrices ? formulaLegend(index)(candle, scene) : []));

export const LEGENDS = { prices, signals, equity, drawdown };

export const PORTFOLIO_LEGENDS = {
  equity: ((candle, scene) => [...moment(candle, scene), ...equity(candle, scene)]) as Legend,
  ...{ drawdown, exposure, weights },
};

/** For a screen reader. */
export const legendText = (candle: Candle, scene: Scene): string =>
  [
    ...Object.values(scene.inspection.portfolio ? PORTFOLIO_LEGENDS : LEGENDS),
    ...scene.window.formulas.map((_, index) => formulaLegend(index)),
  ]
    .flatMap((legend) => legend(candle, scene).map(({ label, value }) => `${label} ${value}`))
    .join(' · ');

export const paintLegend =
  (legend: Legend, middle = 11): Painter =>
  ({ context, width, height }, scene) => {
    if (!scene.candle) return;
    const { palette } = scene;
    let left = 16;
    const right = width - (looksFolded(height) ? PANE_BUTTONS_PIXELS : 0);
    // Digits are given one width, or the line would tremble as the pointer moves.
    const widthOf = (text: string): number => context.measureText(text.replace(/\d/g, '0')).width;
    const write = (text: string, color: string, gap: number): void => {
      // In a low pane it lies over candles and marks.
      context.fillStyle = faded(palette.surface, 0.75);
      context.fillRect(left - 2, middle - 7, widthOf(text) + 4, 14);
      context.fillStyle = color;
      context.fillText(text, left, middle);
      left += widthOf(text) + gap;
    };
    context.font = `11px ${palette.font}`;
    context.textBaseline = 'middle';
    for (const { label, value, sample } of legend(scene.candle, scene)) {
      // A figure that lost its last digits would be misread.
      if (left + (sample ? 19 : 0) + widthOf(`${label} ${value}`) > right) return write('…', palette.muted, 0);
      if (sample) {
        context.strokeStyle = sample.color;
        context.lineWidth = sample.width;
        context.setLineDash(sample.dash ?? []);
        context.beginPath();
        context.moveTo(left, middle);
        context.lineTo((left += sample.width > 2 ? sample.width : 14), middle);
        context.stroke();
        left += 5;
      }
      write(label, palette.muted, 4);
      write(value, palette.text, 12);
    }
  };

/** Under the prices' own legend and the ranges' names. */
export const paintFormulasOnPrices = paintLegend(formulasOnPrices, 49);
