// Edges as faint as real ones, the strategy that knows each, and a Sharpe ratio with the luck taken out.
import { DAY, HOUR } from '../../src/contract/time';
import { Random } from '../../src/market/random';
import { average, type Edge, EDGES, type Planted, type Seen } from '../../src/market/planting';
import { marketOf } from './markets';

export const FAINT_FEE = 0.0001;
export const FAINT_COSTS = { 'costs.rate': FAINT_FEE, 'costs.slippage': 0 };

const of =
  (spans: number[], lean: (means: number[], seen: Seen) => number): Edge =>
  () => {
    const averages = spans.map(average);
    return (seen) =>
      lean(
        averages.map((mean) => mean(seen.move)),
        seen,
      );
  };
/** Sees the last so many moves, newest first. */
const ofMoves =
  (bars: number, lean: (moves: number[], seen: Seen) => number): Edge =>
  () => {
    const moves = Array(bars).fill(0);
    return (seen) => (moves.unshift(seen.move), moves.pop(), lean(moves, seen));
  };
/** An event sets a drift, which then fades. */
const fading =
  (keep: number, event: () => (seen: Seen) => number): Edge =>
  () => {
    const see = event();
    let drift = 0;
    return (seen) => (drift = see(seen) || keep * drift);
  };
const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);
const hourOf = (time: number) => (time % DAY) / HOUR;

export const LINEAR: Record<string, Edge> = {
  trend: EDGES.trend,
  reversal: EDGES.reversal,
  slowReversal: of([45], ([slow]) => -slow),
  crossing: of([5, 30], ([fast, slow]) => fast - slow),
  window: ofMoves(18, sum),
  twoSpeeds: of([2, 20], ([fast, slow]) => 0.7 * slow - fast),
};

export const NON_LINEAR: Record<string, Edge> = {
  regimes: EDGES.regimes,
  byVolume: () => {
    const [recent, activity] = [average(7), average(10)];
    return ({ move, volume }) => Math.tanh(recent(move)) * Math.sign(activity(volume) + 0.5);
  },
  shocks: fading(
    0.9,
    () =>
      ({ move }) =>
        Math.abs(move) > 2.2 ? -Math.sign(move) : 0,
  ),
  bands: of([25], ([stretch]) => -Math.sign(stretch) * Math.max(0, Math.abs(stretch) - 0.8)),
  agreement: of([6, 50], ([fast, slow]) => Math.tanh(fast) * Math.tanh(slow)),
  breakout: fading(0.85, () => {
    const prices = [0];
    return ({ move }) => {
      const price = prices[0] + move;
      const side = price > Math.max(...prices) ? 1 : price < Math.min(...prices) ? -1 : 0;
      prices.unshift(price);
      prices.length = Math.min(prices.length, 30);
      return side;
    };
  }),
  volumeLeads: () => {
    const activity = average(6);
    return ({ volume }) => activity(volume);
  },
  bursts: fading(
    0.9,
    () =>
      ({ move, volume }) =>
        volume > 0.8 ? Math.sign(move) : 0,
  ),
};

/** Shapes further from any one term. */
export const ODD: Record<string, Edge> = {
  echo: ofMoves(12, (moves) => moves[11]),
  delayed: ofMoves(20, (moves) => sum(moves.slice(8))),
  swings: () => {
    const [cos, sin] = [Math.cos, Math.sin].map((wave) => 0.94 * wave((2 * Math.PI) / 36));
    let [along, across] = [0, 0];
    return ({ move }) => ([along, across] = [cos * along - sin * across + move, sin * along + cos * across])[0];
  },
  overbought: () => {
    let [up, size] = [0.4, 0.8];
    return ({ move }) => {
      [up, size] = [up + (Math.max(0, move) - up) / 14, size + (Math.abs(move) - size) / 14];
      return up > 0.65 * size ? -1 : up < 0.35 * size ? 1 : 0;
    };
  },
  dips: of([3, 60], ([fast, slow]) => (slow > 0 && fast < -0.5 ? 1 : slow < 0 && fast > 0.5 ? -1 : 0)),
  overshoot: of([15], ([recent]) => Math.tanh(2 * recent) * Math.tanh(3 * (1.1 - Math.abs(recent)))),
  middling: () => {
    const activity = average(20);
    return ({ volume }) => Math.tanh(2 * (0.7 - Math.abs(activity(volume) / 6.2 + 0.2) / 0.35));
  },
  streaks: fading(0.8, () => {
    let run = 0;
    return ({ move }) =>
      Math.abs((run = run * move > 0 ? run + Math.sign(move) : Math.sign(move))) >= 4 ? -Math.sign(run) : 0;
  }),
  pressure: () => {
    const pressure = average(20);
    return ({ move, volume }) => pressure(Math.sign(move) * Math.min(5, Math.exp(volume)));
  },
  falls: of([8], ([recent]) => Math.min(0, recent)),
  lastBar: ofMoves(1, ([move], { volume }) => Math.max(-2, Math.min(2, move)) * (volume > 0 ? 1 : -1)),
  squeeze: of([10], ([recent], { volatility }) => (volatility < -0.1 ? Math.sign(recent) : 0)),
  weekday:
    () =>
    ({ time }) =>
      Math.floor(time / DAY) % 7 === 4 ? 1 : 0,
};

/** No change to the agent has been guided by its results on these. Keep it so. */
export const UNSEEN: Record<string, Edge> = {
  hiddenLevel: of([90], ([stretch]) => -Math.tanh(stretch)),
  skipLatest: ofMoves(40, (moves) => sum(moves.slice(3))),
  quietReversal: () => {
    const [recent, activity] = [average(4), average(3)];
    return ({ move, volume }) => -recent(move) / (1 + Math.exp(1.5 * activity(volume)));
  },
  bigBarsCarryOn: () => {
    const big = average(6);
    return ({ move }) => big(Math.abs(move) > 1.2 ? move : 0);
  },
  twoAverages: of([8, 40], ([fast, slow]) => Math.sign(fast / Math.sqrt(15) - slow / Math.sqrt(79))),
  reboundInTurmoil: of([12], ([recent], { volatility }) => Math.max(0, -recent) * Math.exp(volatility)),
  risingVolume: () => {
    const [recent, fast, slow] = [average(14), average(5), average(60)];
    return ({ move, volume }) => Math.tanh(recent(move)) * Math.tanh(fast(volume) - 0.27 * slow(volume));
  },
  calmPays:
    () =>
    ({ volatility }) =>
      -volatility,
};

/** These need bars within a day. */
export const BY_THE_CLOCK: Record<string, Edge> = {
  hours:
    () =>
    ({ time }) =>
      hourOf(time) >= 13 && hourOf(time) < 19 ? 1 : 0,
  sessions: of([6], ([recent], { time }) => (hourOf(time + 3 * HOUR) < 12 ? 1 : -1) * Math.tanh(recent)),
};

/** Fat tails, volatility that clusters at two speeds and by the hour, and volume that goes with it. About 55% a year. */
export function turbulentBars(seed: number, interval: number, years: number) {
  const [random, count] = [Random.of(seed, 77), Math.round((years * 365 * DAY) / interval)];
  const [time, open, high, low, close, volume] = Array.from({ length: 6 }, () => new Float64Array(count));
  const wandering = (days: number, deviation: number) => {
    const keep = Math.exp(-interval / (days * DAY));
    let value = deviation * random.normal();
    return () => (value = keep * value + deviation * Math.sqrt(1 - keep ** 2) * random.normal());
  };
  const [fast, slow, interest] = [wandering(1.5, 0.3), wandering(90, 0.35), wandering(3, 0.3)];
  for (let bar = 0, price = 1000; bar < count; bar++) {
    time[bar] = Date.UTC(2012, 0, 2) * 1000 + bar * interval;
    const heat = fast() + slow() + (interval < DAY ? 0.15 * Math.sin((2 * Math.PI * hourOf(time[bar])) / 24) : 0);
    const burst = 0.4 * random.normal();
    const deviation = 0.38 * Math.sqrt(interval / (365 * DAY)) * Math.exp(heat + burst);
    open[bar] = high[bar] = low[bar] = price;
    for (let step = 0; step < 4; step++) {
      price *= 1 + (deviation * random.normal()) / 2;
      [high[bar], low[bar]] = [Math.max(high[bar], price), Math.min(low[bar], price)];
    }
    close[bar] = price;
    volume[bar] = 100 * Math.exp(0.8 * heat + burst + interest() + 0.25 * random.normal());
  }
  return marketOf({ time, open, high, low, close, volume, columns: new Map() }, { interval });
}

/** For a bar. Each position is paid the true forecast in place of the move, and bears the real move's risk. */
export function sharpeWithoutLuck({ market, forecast }: Planted, positions, { start, end }, fee = FAINT_FEE) {
  const { close } = market.bars;
  let [profit, squares] = [0, 0];
  for (let bar = start, held = 0; bar < end - 1; held = positions[bar++]) {
    profit += positions[bar] * forecast[bar] - fee * Math.abs(positions[bar] - held);
    squares += (positions[bar] * (close[bar + 1] / close[bar] - 1)) ** 2;
  }
  return squares > 0 ? profit / Math.sqrt(squares * (end - start)) : 0;
}

/** The forecast over the variance, moved only when it is outside a band. The band is the best one for these very bars. */
export function bestSharpe(planted: Planted, rows, fee = FAINT_FEE) {
  const aims = planted.forecast.map((forecast, bar) => forecast / planted.volatility[bar] ** 2 || 0);
  const usual = Math.sqrt(
    aims.slice(rows.start, rows.end).reduce((total, aim) => total + aim ** 2, 0) / (rows.end - rows.start),
  );
  const within = (band: number) => {
    let held = 0;
    return aims.map((aim) => (held = Math.max(aim - band, Math.min(aim + band, held))));
  };
  const bands = [0, 0.03, 0.06, 0.1, 0.15, 0.2, 0.3, 0.4, 0.55, 0.7, 1, 1.4];
  return Math.max(...bands.map((band) => sharpeWithoutLuck(planted, within(band * usual), rows, fee)));
}

export const meanPosition = (positions, { start, end }) =>
  positions.subarray(start, end).reduce((total, position) => total + Math.abs(position), 0) / (end - start);
