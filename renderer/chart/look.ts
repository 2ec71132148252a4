import { type ChartOptions, CrosshairMode, type DeepPartial, LineStyle } from 'lightweight-charts';
import { MediaQuery } from 'svelte/reactivity';
import type { ChartFormula } from '../../src/contract/chart';

const TOKENS = [
  'surface',
  'line',
  'line-strong',
  'text',
  'muted',
  'accent',
  'rising',
  'falling',
  'long',
  'short',
  'gain',
  'loss',
  'font',
] as const;

/** The theme's values, for a canvas, which cannot read CSS variables. Colours are `#rrggbb`. */
export type Palette = Record<(typeof TOKENS)[number], string> & { dark: boolean };

const darkTheme = new MediaQuery('prefers-color-scheme: dark');

/** An effect that calls this runs again when the theme changes. */
export function currentPalette(): Palette {
  const style = getComputedStyle(document.documentElement);
  // The minifier may shorten #ffffff to #fff.
  const read = (token: string): string => style.getPropertyValue(`--${token}`).replace(/^#(.)(.)(.)$/, '#$1$1$2$2$3$3');
  return { ...Object.fromEntries(TOKENS.map((token) => [token, read(token)])), dark: darkTheme.current } as Palette;
}

export function faded(color: string, opacity: number): string {
  const alpha = Math.round(255 * opacity);
  return color + alpha.toString(16).padStart(2, '0');
}

/** What every chart in the window shares. Panning and zooming are off: a chart that has them brings its own. */
export function baseOptions(palette: Palette): DeepPartial<ChartOptions> {
  const crosshairLine = { color: palette.muted, labelBackgroundColor: palette['line-strong'] };
  return {
    autoSize: true,
    layout: {
      background: { color: palette.surface },
      textColor: palette.muted,
      fontFamily: palette.font,
      fontSize: 11,
      panes: { separatorColor: palette['line-strong'] },
      // The logo brings an inline style that the content security policy forbids; Attribution.svelte gives the credit.
      attributionLogo: false,
    },
    localization: { locale: 'en-US' },
    grid: { vertLines: { visible: false }, horzLines: { color: faded(palette.line, 0.6) } },
    crosshair: { mode: CrosshairMode.Normal, vertLine: crosshairLine, horzLine: crosshairLine },
    rightPriceScale: { borderVisible: false, entireTextOnly: true },
    timeScale: { borderColor: palette.line, lockVisibleTimeRangeOnResize: true, minBarSpacing: 0.01 },
    handleScroll: false,
    handleScale: false,
  };
}

/** The lines of models laid over a backtest, which differ in dash as well as in colour. */
export const comparedLines = ({ dark }: Palette) => [
  { color: dark ? '#e879c9' : '#b5309a', style: LineStyle.Dashed, dash: [4, 4] },
  { color: dark ? '#d9c34a' : '#8a7400', style: LineStyle.Dotted, dash: [2, 2] },
  { color: dark ? '#3ccbd9' : '#00818f', style: LineStyle.LargeDashed, dash: [12, 12] },
  { color: dark ? '#9bd66a' : '#4a8a12', style: LineStyle.SparseDotted, dash: [2, 8] },
];

/** The line of one of the user's formulas. Those that share the prices' pane differ in dash as well as in colour. */
export function formulaLine(palette: Palette, formulas: ChartFormula[], index: number) {
  const solid = (color: string, width: 1 | 2) => ({ color, width, style: LineStyle.Solid, dash: [] as number[] });
  if (!formulas[index].onPrices) return solid(palette.accent, 1);
  const dashed = comparedLines(palette).map((line) => ({ ...line, width: 2 as const }));
  const lines = [solid(palette.text, 1), ...dashed, solid(palette.accent, 2)];
  return lines[formulas.slice(0, index).filter(({ onPrices }) => onPrices).length];
}

/** Series draw their data and nothing else. */
export const PLAIN_SERIES = { priceLineVisible: false, lastValueVisible: false };
