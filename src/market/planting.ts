// Edges of a known size, planted in real bars. Each return's sign is drawn again first, so that the volatility, the fat tails
// and the volume stay real, and no real edge is left.
import { UserError } from '../contract/errors';
import type { Market } from './bars';
import { reachesZero } from './below-zero';
import { barsPerYear } from './calendar';
import { Random } from './random';

/** What an edge's rule sees at a close. */
export interface Seen {
  /** The bar's return, in units of the volatility before it. */
  move: number;
  /** The log of volume over its usual level; 0 where there is none. */
  volume: number;
  /** The log of the volatility over its usual level. */
  volatility: number;
  time: number;
}

/** Makes a rule that leans the next bar up or down, on any scale. */
export type Edge = () => (seen: Seen) => number;

/** An exponential mean in which each value weighs 1 / span, on the scale of its inputs if they are independent. */
export function average(span: number): (value: number) => number {
  const scale = Math.sqrt(2 * span - 1);
  let mean = 0;
  return (value) => scale * (mean += (value - mean) / span);
}

const following =
  (span: number, lean: (recent: number, seen: Seen) => number): Edge =>
  () => {
    const recent = average(span);
    return (seen) => lean(recent(seen.move), seen);
  };

export const EDGES = {
  /** Recent moves carry on. */
  trend: following(12, (recent) => recent),
  /** Recent moves turn back. */
  reversal: following(5, (recent) => -recent),
  /** They carry on while volatility is low, and turn back while it is high. No linear rule sees it. */
  regimes: following(10, (recent, { volatility }) => -recent * Math.tanh(4 * volatility)),
} satisfies Record<string, Edge>;

const [VOLATILITY_SPAN, USUAL_SPAN] = [48, 500];
/** A lean is cut off this many standard deviations out, so that it cannot feed on itself without end. */
const MOST_LEAN = 4;
/** The edge feeds back into the moves that it reads, so its size is found by trial. */
const CALIBRATIONS = 6;

export interface Planted {
  market: Market;
  /** At each close, the next bar's expected return, and the volatility that it is in proportion to. */
  forecast: Float64Array;
  volatility: Float64Array;
}

interface Strength {
  /** Of the rule's raw leans. */
  mean: number;
  deviation: number;
  /** The expected move after a lean of one standard deviation, in units of volatility. */
  gain: number;
}

function redraw(source: Market, edge: Edge, seed: number, { mean, deviation, gain }: Strength) {
  const { bars } = source;
  const count = bars.time.length;
  const [open, high, low, close, forecast, volatility, leans] = Array.from(
    { length: 7 },
    () => new Float64Array(count),
  );
  const [random, rule] = [Random.of(seed, count), edge()];
  let [price, drift, variance, usualVariance, usualVolume] = [bars.open[0], 0, 0, 0, 0];
  let [earned, risked] = [0, 0];
  for (let bar = 0; bar < count; bar++) {
    const [before, side] = [bar > 0 ? bars.close[bar - 1] : bars.open[0], random.uniform() < 0.5 ? -1 : 1];
    // Up and down by the same fraction, so that the price has no drift. The tanh keeps it above zero.
    const mirrored = (real: number): number => price * (1 + side * Math.tanh(Math.log(real / before)));
    open[bar] = mirrored(bars.open[bar]);
    close[bar] = mirrored(bars.close[bar]) * (1 + drift);
    const [one, other] = [mirrored(bars.high[bar]), mirrored(bars.low[bar])];
    high[bar] = Math.max(open[bar], close[bar], Math.max(one, other) * (1 + drift / 2));
    low[bar] = Math.min(open[bar], close[bar], Math.min(one, other) * (1 + drift / 2));

    const [change, known] = [close[bar] / price - 1, Math.sqrt(variance)];
    const move = known > 0 && bar >= VOLATILITY_SPAN ? change / known : 0;
    if (drift !== 0) {
      earned += (drift / known) ** 2;
      risked += ((drift / known) * move) ** 2;
    }
    const traded = bars.volume?.[bar] ?? 0;
    variance += (change ** 2 - variance) / Math.min(bar + 1, VOLATILITY_SPAN);
    usualVariance += (change ** 2 - usualVariance) / Math.min(bar + 1, USUAL_SPAN);
    usualVolume += (traded - usualVolume) / Math.min(bar + 1, USUAL_SPAN);
    leans[bar] = rule({
      move,
      volume: usualVolume > 0 ? Math.log(0.02 + traded / usualVolume) : 0,
      volatility: variance > 0 ? Math.log(variance / usualVariance) / 2 : 0,
      time: bars.time[bar],
    });
    const lean = bar < VOLATILITY_SPAN ? 0 : Math.max(-MOST_LEAN, Math.min(MOST_LEAN, (leans[bar] - mean) / deviation));
    volatility[bar] = Math.sqrt(variance);
    forecast[bar] = drift = Math.max(-0.5, gain * lean * volatility[bar]);
    price = close[bar];
  }
  const market = { ...source, adjustment: null, bars: { ...bars, open, high, low, close } };
  return { market, forecast, volatility, leans, barSharpe: earned / Math.sqrt(risked * count) };
}

/**
 * @param sharpe the annual Sharpe ratio, before costs, of holding the forecast over the variance. 0 leaves only noise.
 */
export function plantEdge(source: Market, edge: Edge, sharpe: number, seed: number): Planted {
  if (reachesZero(source.bars)) throw new UserError('needs-prices-above-zero', { what: 'power' });
  const count = source.bars.time.length;
  const strength: Strength = { mean: 0, deviation: 1, gain: 0 };
  let made = redraw(source, edge, seed, strength);
  strength.mean = made.leans.reduce((sum, lean) => sum + lean, 0) / count;
  strength.deviation = Math.sqrt(made.leans.reduce((sum, lean) => sum + (lean - strength.mean) ** 2, 0) / count);

  const barSharpe = sharpe / Math.sqrt(barsPerYear(source));
  strength.gain = barSharpe;
  for (let trial = 0; trial < CALIBRATIONS && sharpe > 0 && strength.deviation > 0; trial++) {
    made = redraw(source, edge, seed, strength);
    // Only part of the way, since feedback makes the ratio grow faster than the gain.
    strength.gain *= (barSharpe / made.barSharpe) ** 0.7;
  }
  return { market: made.market, forecast: made.forecast, volatility: made.volatility };
}
