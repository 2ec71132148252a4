// Markets in which a column announces what the next bar will do, so that the best policy is known under each account.
import { Random } from '../../src/market/random';
import { barsOf, marketOf } from './markets';

type NextBar = (random: Random) => { move: number; dip?: number };

/** After one bar in four, one of the kinds follows, and its column is 1. Other bars barely move. Prices are near 100,000. */
export function announced(kinds: Record<string, NextBar>, count: number, seed = 1) {
  const [random, names] = [new Random(seed), Object.keys(kinds)];
  const columns = new Map(names.map((name) => [name, new Float64Array(count)]));
  const [closes, dips] = [[], []];
  for (let bar = 0, price = 100_000, coming; bar < count; bar++) {
    const { move, dip = 0 } = coming ? kinds[coming](random) : { move: random.normal() };
    closes.push((price += move));
    dips.push(dip);
    coming = !coming && random.uniform() < 0.25 ? names[Math.floor(random.uniform() * names.length)] : undefined;
    if (coming) columns.get(coming)[bar] = 1;
  }
  const bars = barsOf(closes);
  bars.low = bars.low.map((low, bar) => Math.min(low, bars.open[bar] - dips[bar]) - 0.1);
  bars.high = bars.high.map((high) => high + 0.1);
  return marketOf({ ...bars, columns });
}

/** The mean position taken in the test range when a column is 1. */
export function positionOn(name: string, market, { model, decisions }) {
  const { start, end } = model.info.ranges.test;
  const taken = [...decisions.positions.subarray(start, end)].filter(
    (_, i) => market.bars.columns.get(name)[start + i],
  );
  return taken.reduce((sum, position) => sum + position) / taken.length;
}
