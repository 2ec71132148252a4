// One instrument's panes: prices with trades, what the agent wanted, and the user's formulas.
import { CandlestickSeries, HistogramSeries, LineSeries, type Logical } from 'lightweight-charts';
import { brief, formatPrice } from '../../src/presentation/format';
import { FormulaLines, valuesNearPrices } from './formula-lines';
import { formatFormulaValue, formulaLegend, LEGENDS, paintFormulasOnPrices } from './legends';
import { faded, PLAIN_SERIES } from './look';
import * as paint from './painters';
import { type OwnPanes, type PaneHost, scaleOver } from './panes';
import { drawStopLines } from './stop-lines';
import { endsOf, MARK_SIZE, markMergedTrades, markTrades } from './trade-marks';

const [PRICES, SIGNALS] = [0, 1];
const CLEAR = 'transparent';

export function instrumentPanes({ chart, scene, inView, heightOf, scaled, overlay }: PaneHost): OwnPanes {
  const priceScale = scaled(
    heightOf(PRICES),
    formatPrice,
    (candle) => {
      const shown = scene();
      return [candle.low, candle.high, ...(shown ? valuesNearPrices(candle, shown) : [])];
    },
    30,
    paint.STRIP_PIXELS + 18,
  );
  const signalScale = scaled(heightOf(SIGNALS), brief, ({ outputs }) => (outputs ? [outputs.value] : [-1, 1]), 2);
  const volume = chart.addSeries(HistogramSeries, { ...PLAIN_SERIES, priceScaleId: 'volume' }, PRICES);
  const price = chart.addSeries(CandlestickSeries, priceScale, PRICES);
  const signal = chart.addSeries(LineSeries, { ...signalScale, lineWidth: 1 }, SIGNALS);
  volume.priceScale().applyOptions({ scaleMargins: { top: 0.82, bottom: 0 } });
  volume.applyOptions({
    autoscaleInfoProvider: () =>
      scaleOver([0, ...inView().map(({ volume }) => volume ?? 0)], 0, paint.STRIP_PIXELS, 0.18 * heightOf(PRICES)()),
  });

  overlay(price, LEGENDS.prices, {
    under: [paint.showPositions],
    over: [paint.joinTicks, drawStopLines, markTrades, markMergedTrades, paint.nameRanges],
    legends: [paintFormulasOnPrices],
  });
  overlay(signal, LEGENDS.signals, { under: [paint.showSignals] });
  const formulaLines = new FormulaLines({
    chart,
    scaleOf: (index, height) =>
      scaled(height, formatFormulaValue, ({ formulas }) =>
        formulas[index] ? [formulas[index].low, formulas[index].high] : [],
      ),
    furnish: (line, index) => overlay(line, formulaLegend(index), { under: [paint.showFormulaExtremes(index)] }),
  });

  return {
    style(palette) {
      volume.applyOptions({ color: faded(palette.muted, 0.28) });
      signal.applyOptions({ color: faded(palette.text, 0.85) });
    },

    draw(scene, times, points) {
      const { candles } = scene.window;
      // Rising candles are hollow, so that the two differ by more than colour. Ticks have a painter of their own.
      const { rising, falling, surface } = paint.isLineOfPrices(scene.window)
        ? { rising: CLEAR, falling: CLEAR, surface: CLEAR }
        : scene.palette;
      price.applyOptions({
        ...{ upColor: surface, borderUpColor: rising, wickUpColor: rising },
        ...{ downColor: falling, borderDownColor: falling, wickDownColor: falling },
      });
      signal.applyOptions({ lineVisible: candles[0].outputs !== null });
      price.setData(candles.map(({ open, high, low, close }, i) => ({ time: times[i], open, high, low, close })));
      volume.setData(points(({ volume }) => volume, false));
      signal.setData(points(({ outputs, target }) => outputs?.value ?? target, false));
      formulaLines.draw(scene, times);
    },

    markAt({ point, paneIndex }, { window, scale }) {
      if (!point || paneIndex !== PRICES) return undefined;
      const surface = {
        x: (place: number) => chart.timeScale().logicalToCoordinate(Math.floor(place) as Logical) ?? NaN,
        y: (value: number) => price.priceToCoordinate(value) ?? NaN,
      };
      const marks = window.trades.flatMap((trade) => {
        const { entry, exit } = endsOf(trade, scale, surface);
        const off = (x: number, y: number): number => Math.hypot(x - point.x, y - point.y);
        return [
          { trade, bar: trade.decisionBar, off: off(entry[0], entry[1] + 0.6 * MARK_SIZE * trade.side) },
          { trade, bar: trade.exitDecisionBar ?? 0, off: trade.open ? Infinity : off(...exit) },
        ];
      });
      const [hit] = marks.filter(({ off }) => off <= MARK_SIZE).sort((a, b) => a.off - b.off);
      return hit && { bar: hit.bar, trade: hit.trade };
    },
  };
}
