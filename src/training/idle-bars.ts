// Takes the bars that cannot be traded out of what a solver fits. A halt's rewards are all zero, which would make the noise look
// small and an edge look faint. An edge outside trading hours would be traded inside them.
import type { SolverInput } from '../agents/agent';
import { BarRule, mapMarket, type Market, rulesAt } from '../market/bars';
import { firstRowFrom, type Rows } from '../market/ranges';

/** A halt is at least this many bars running at the price of the close before them, such as a night that was filled in. */
const SHORTEST_HALT = 12;
/** A bar with one of these rules costs money even if it is idle. */
const COSTLY = BarRule.flatten | BarRule.reset | BarRule.roll;
/** With fewer training bars than this there would be nothing to fit. */
const FEWEST_LEFT = 12;

function activeRows(market: Market): Int32Array {
  const { high, low, close } = market.bars;
  // Many ticks at one price are ordinary trading.
  const isStill = (bar: number): boolean =>
    market.interval !== null && high[bar] === low[bar] && close[bar] === close[bar - 1];
  const kept = new Int32Array(close.length);
  let count = 0;
  for (let bar = 0; bar < close.length;) {
    let until = bar;
    while (until < close.length && isStill(until)) until++;
    const isHalt = until - bar >= SHORTEST_HALT;
    for (until = Math.max(until, bar + 1); bar < until; bar++) {
      const rules = rulesAt(market, bar);
      if (rules & COSTLY || !(isHalt || rules & BarRule.closed)) kept[count++] = bar;
    }
  }
  return kept.subarray(0, count);
}

/** The features stay as they were made, from every bar, since a model will meet them so. */
export function withoutIdleBars(input: SolverInput): SolverInput {
  const { market, features } = input;
  const kept = activeRows(market);
  const moved = ({ start, end }: Rows): Rows => ({ start: firstRowFrom(kept, start), end: firstRowFrom(kept, end) });
  const [train, validation] = [input.train, input.validation].map(moved);
  if (kept.length === market.bars.close.length || train.end - train.start < FEWEST_LEFT) return input;

  const { width } = features;
  const data = new Float32Array(kept.length * width);
  kept.forEach((bar, row) => data.set(features.data.subarray(bar * width, (bar + 1) * width), row * width));
  const rules = market.rules && Uint8Array.from(kept, (bar) => rulesAt(market, bar));
  const picked = mapMarket(market, (column) => Float64Array.from(kept, (bar) => column[bar]));
  return { ...input, market: { ...picked, rules }, features: { data, width }, train, validation };
}
