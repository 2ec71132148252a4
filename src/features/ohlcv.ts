import { DAY, MINUTE } from '../contract/time';
import type { Market } from '../market/bars';
import { wallClock } from '../market/clock';

/** A value for each bar, from that bar and earlier ones alone. */
type Feature = (series: Series) => Float64Array;

/** The mean so far, until `span` bars have passed; from then on an exponential one. It needs no warm-up. */
function average(values: Float64Array, span: number): Float64Array {
  const averages = new Float64Array(values.length);
  for (let bar = 0, mean = 0; bar < values.length; bar++) {
    mean += (values[bar] - mean) * (1 / Math.min(span, bar + 1));
    averages[bar] = mean;
  }
  return averages;
}

/** A market, with the series that several features share. */
export class Series {
  readonly returns: Float64Array;
  readonly volume: Float64Array;
  readonly usualVolume: Float64Array;
  readonly sizes: Float64Array;
  private readonly made = new Map<Feature, Float64Array>();

  constructor(readonly market: Market) {
    const { close, volume } = market.bars;
    this.returns = this.map((bar) => (bar === 0 ? 0 : Math.log(close[bar] / close[bar - 1])));
    this.volume = volume ?? new Float64Array(close.length);
    // Two weeks take in the daily and weekly rhythms of volume.
    this.usualVolume = average(this.volume, Math.max(256, (14 * DAY) / (market.interval ?? MINUTE)));
    this.sizes = this.map((bar) => Math.abs(this.returns[bar]));
  }

  shared(feature: Feature): Float64Array {
    if (!this.made.has(feature)) this.made.set(feature, feature(this));
    return this.made.get(feature) as Float64Array;
  }

  map(valueAt: (bar: number) => number): Float64Array {
    const values = new Float64Array(this.market.bars.time.length);
    for (let bar = 0; bar < values.length; bar++) values[bar] = valueAt(bar);
    return values;
  }
}

const shape =
  (measure: (open: number, high: number, low: number, close: number) => number): Feature =>
  (series) => {
    const { open, high, low, close } = series.market.bars;
    return series.map((bar) => measure(open[bar], high[bar], low[bar], close[bar]) / close[bar]);
  };

const returns: Feature = (series) => series.returns;
const sizes: Feature = (series) => series.sizes;

const smoothed =
  (feature: Feature, span: number): Feature =>
  (series) =>
    average(series.shared(feature), span);

/** The part of a return beyond twice the usual size. */
const jump: Feature = (series) => {
  const usual = average(series.sizes, 256);
  return series.map((bar) => Math.sign(series.returns[bar]) * Math.max(0, series.sizes[bar] - 2 * usual[bar]));
};

/** A return, weighted by how far its volume was above the usual. */
const flow: Feature = (series) => {
  const { returns, volume, usualVolume } = series;
  return series.map((bar) =>
    usualVolume[bar] > 0 ? returns[bar] * Math.min(8, volume[bar] / usualVolume[bar] - 1) : 0,
  );
};

const relativeVolume =
  (span: number): Feature =>
  (series) => {
    const [recent, usual] = [average(series.volume, span), series.usualVolume];
    // The small addition keeps a bar with no volume finite.
    return series.map((bar) => Math.log(0.02 + (usual[bar] > 0 ? recent[bar] / usual[bar] : 1)));
  };

const shareOfDay: Feature = (series) => {
  const { bars, interval, instrument } = series.market;
  if (interval !== null && interval >= DAY) return series.map(() => 0);
  const clock = wallClock(instrument.zone);
  return series.map((bar) => {
    const days = clock(bars.time[bar]) / DAY;
    return days - Math.floor(days);
  });
};

const timeOfDay =
  (wave: (angle: number) => number, hours: number): Feature =>
  (series) => {
    const share = series.shared(shareOfDay);
    return series.map((bar) => wave((2 * Math.PI * share[bar] * 24) / hours));
  };

/**
 * None depends on the level of prices or of volume. Saved models name their inputs by these keys,
 * so a definition never changes: add a new key instead.
 */
export const OHLCV_FEATURES: Record<string, Feature> = {
  return: returns,
  range: shape((_open, high, low) => high - low),
  upperWick: shape((open, high, _low, close) => high - Math.max(open, close)),
  lowerWick: shape((open, _high, low, close) => Math.min(open, close) - low),
  trend4: smoothed(returns, 4),
  trend16: smoothed(returns, 16),
  trend64: smoothed(returns, 64),
  trend256: smoothed(returns, 256),
  jump,
  jump16: smoothed(jump, 16),
  flow,
  flow16: smoothed(flow, 16),
  volatility16: smoothed(sizes, 16),
  volatility256: smoothed(sizes, 256),
  volume: relativeVolume(1),
  volume16: relativeVolume(16),
  volume256: relativeVolume(256),
  ...Object.fromEntries(
    [24, 12, 8, 6, 4, 1].flatMap((hours) => [
      [`sin${hours}h`, timeOfDay(Math.sin, hours)],
      [`cos${hours}h`, timeOfDay(Math.cos, hours)],
    ]),
  ),
};

export const BUILT_IN_FEATURES: Record<string, Feature> = {
  ...OHLCV_FEATURES,
  /** In money, so not free of scale; Koker's post uses it. */
  change: (series) => {
    const { close } = series.market.bars;
    return series.map((bar) => (bar === 0 ? 0 : close[bar] - close[bar - 1]));
  },
};
