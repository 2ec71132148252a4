// The bar as a formula sees it, and the indicators that read several of its prices.
import { field, type Indicator, indicator } from '../indicator';
import { binary, minus, over, plus, ratioOrZero, times } from './arithmetic';
import { runningTotal, wilder } from './smoothing';
import { highest, lowest, sum } from './windows';

function dividedBy(values: Float64Array, room: () => Float64Array, factor = 1): Float64Array {
  if (factor === 1) return values;
  const divided = room();
  for (let i = 0; i < values.length; i++) divided[i] = values[i] / factor;
  return divided;
}

/** At the level of the first bar. So a split is no move, and one that is still to come changes nothing. */
export const [open, high, low, close] = (['open', 'high', 'low', 'close'] as const).map((price) =>
  field(`continuous ${price}`, ({ bars, firstFactors }, room) => dividedBy(bars[price], room, firstFactors?.price)),
);

export const volume = field('continuous volume', ({ bars, firstFactors }, room) =>
  bars.volume ? dividedBy(bars.volume, room, firstFactors?.volume) : room().fill(0),
);

/** A formula's price over the printed one. */
export const priceDrift = field('priceDrift', ({ adjustment, firstFactors }, room) =>
  adjustment ? dividedBy(adjustment, room, firstFactors?.price) : room().fill(1),
);

/** The same for its volume. A bar with none keeps the last ratio. */
export const volumeDrift = indicator('volumeDrift', [volume], 1, ([volumes], state, { writtenVolume }, room) => {
  const values = room();
  if (!writtenVolume) return values.fill(1);
  for (let i = 0; i < values.length; i++) values[i] = state[0] = volumes[i] / writtenVolume[i] || state[0] || 1;
  return values;
});

export const midpoint = over(plus(high, low), 2);
export const typicalPrice = over(plus(plus(high, low), close), 3);

export const trueRange = indicator('trueRange', [high, low, close], 1, ([highs, lows, closes], state, _block, room) => {
  const values = room();
  let before = state[0] || NaN;
  for (let i = 0; i < values.length; i++) {
    // The greatest of three distances on a line is half their sum, which needs no branch.
    values[i] = (highs[i] - lows[i] + Math.abs(highs[i] - before) + Math.abs(lows[i] - before)) / 2;
    before = closes[i];
  }
  state[0] = before;
  return values;
});

export const atr = (n: number): Indicator => wilder(trueRange, n);

/** Where a value stands between two others, from 0 to 100. */
export const percentBetween = (value: Indicator, bottom: Indicator, top: Indicator): Indicator =>
  indicator('percentBetween', [value, bottom, top], 0, ([x, bottoms, tops], _state, _block, room) => {
    const values = room();
    for (let i = 0; i < values.length; i++) {
      const range = tops[i] - bottoms[i];
      values[i] = range === 0 ? 0 : 100 * ((x[i] - bottoms[i]) / range);
    }
    return values;
  });

export const stochastic = (n: number): Indicator => percentBetween(close, lowest(low, n), highest(high, n));

export const williams = (n: number): Indicator =>
  ratioOrZero(minus(close, highest(high, n)), minus(highest(high, n), lowest(low, n)), 100);

const DIRECTIONAL = ['plusDI', 'minusDI', 'adx'] as const;

/** Wilder's directional movement. Its sums start over n − 1 bars, as TA-Lib's do. */
export const directional = (which: (typeof DIRECTIONAL)[number], n: number): Indicator =>
  indicator(which, [high, low, trueRange, n], 7, ([highs, lows, ranges], state, _block, room) => {
    const values = room();
    const line = DIRECTIONAL.indexOf(which);
    const weight = 1 / n;
    let count = state[0];
    let lastHigh = state[1];
    let lastLow = state[2];
    let rises = state[3];
    let falls = state[4];
    let range = state[5];
    let adx = state[6];
    for (let i = 0; i < values.length; i++, count++) {
      if (count > 0) {
        const up = highs[i] - lastHigh;
        const down = lastLow - lows[i];
        const kept = count < n ? 1 : 1 - weight;
        rises = kept * rises + up * (+(up > down) & +(up > 0));
        falls = kept * falls + down * (+(down > up) & +(down > 0));
        range = kept * range + ranges[i];
      }
      lastHigh = highs[i];
      lastLow = lows[i];
      if (count < n) values[i] = NaN;
      else if (line < 2) values[i] = range > 0 ? (100 * (line === 0 ? rises : falls)) / range : 0;
      else {
        if (rises + falls > 0) {
          const dx = (100 * Math.abs(rises - falls)) / (rises + falls);
          adx = (count < 2 * n ? 1 : 1 - weight) * adx + weight * dx;
        }
        values[i] = count < 2 * n - 1 ? NaN : adx;
      }
    }
    state.set([count, lastHigh, lastLow, rises, falls, range, adx]);
    return values;
  });

/** 1, 0 or −1 as a price has risen, stayed or fallen. @param first stands for the first bar's */
const directionOf = (price: Indicator, first: number): Indicator =>
  indicator('directionOf', [price, first], 1, ([prices], state, _block, room) => {
    const values = room();
    let before = state[0];
    for (let i = 0; i < values.length; i++) {
      values[i] = before === 0 ? first : +(prices[i] > before) - +(prices[i] < before);
      before = prices[i];
    }
    state[0] = before;
    return values;
  });

export const obv = runningTotal(times(directionOf(close, 1), volume));

/** Chaikin's accumulation and distribution line. */
export const accumulation = runningTotal(
  times(ratioOrZero(minus(minus(close, low), minus(high, close)), minus(high, low)), volume),
);

export const turnover = times(typicalPrice, volume);

export function mfi(n: number): Indicator {
  const flow = (way: number) => sum(times(binary('==', directionOf(typicalPrice, NaN), way), turnover), n);
  return ratioOrZero(flow(1), plus(flow(1), flow(-1)), 100);
}

/** Wilder's parabolic stop and reverse. A short is worked out as a long on prices turned over. */
export const sar = (step: number, most: number): Indicator =>
  indicator('sar', [high, low, step, most], 6, ([highs, lows], state, _block, room) => {
    const values = room();
    const first = Math.min(step, most);
    let [lastHigh, lastLow, side, stop, extreme, speed] = state;
    for (let i = 0; i < values.length; lastHigh = highs[i], lastLow = lows[i++]) {
      values[i] = NaN;
      if (lastHigh === 0) continue;
      if (side === 0) {
        side = lastLow - lows[i] > Math.max(0, highs[i] - lastHigh) ? -1 : 1;
        [stop, extreme, speed] = side > 0 ? [lastLow, highs[i], first] : [-lastHigh, -lows[i], first];
        [lastHigh, lastLow] = [highs[i], lows[i]];
      }
      const isStopped = (side > 0 ? lows[i] : -highs[i]) <= stop;
      if (isStopped) side = -side;
      const best = side > 0 ? highs[i] : -lows[i];
      const worst = side > 0 ? Math.min(lows[i], lastLow) : -Math.max(highs[i], lastHigh);
      if (isStopped) [stop, extreme, speed] = [Math.min(-extreme, worst), best, first];
      else if (best > extreme) [extreme, speed] = [best, Math.min(speed + first, most)];
      values[i] = side * stop;
      stop = Math.min(stop + speed * (extreme - stop), worst);
    }
    state.set([lastHigh, lastLow, side, stop, extreme, speed]);
    return values;
  });
