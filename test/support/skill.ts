// Seeded records of positions with a known amount of skill, and how often each kind is called an edge.
import { DAY } from '../../src/contract/time';
import { Random } from '../../src/market/random';
import { gatherEvidence } from '../../src/research/evidence';
import { verdictOf } from '../../src/research/verdict';
import { runLedger } from '../../src/trading/ledger';
import { barsOf, marketOf, termsOf } from './markets';

const BARS_A_DAY = 4;
const VOLATILITY = 0.005;
// Costs this low hide nothing, which makes a false pass as easy as it can be.
const terms = termsOf({ 'costs.rate': 0.00001, 'costs.slippage': 0 });

/** Holds each position for about eight bars. */
function wander(random: Random, count: number, choices: number[]) {
  let position = 0;
  return Float32Array.from({ length: count }, () =>
    random.uniform() < 1 / 8 ? (position = choices[Math.floor(random.uniform() * choices.length)]) : position,
  );
}

const perBar = (yearlySharpe: number) => yearlySharpe / Math.sqrt(365 * BARS_A_DAY);

/** The moves have fat tails. `edge` is earned by these positions, and `drift` by holding. */
function walk(random: Random, positions: Float32Array, { drift = 0, edge = 0 }) {
  let price = 100;
  const closes = Array.from(positions, (_, bar) => {
    const noise = (random.normal() * (random.uniform() < 0.05 ? 3 : 1)) / Math.sqrt(1.4);
    return (price *= 1 + VOLATILITY * (noise + perBar(drift) + perBar(edge) * (positions[bar - 1] ?? 0)));
  });
  return marketOf(barsOf(closes, undefined, DAY / BARS_A_DAY), { interval: DAY / BARS_A_DAY });
}

export interface Kind {
  /** The yearly Sharpe ratios of holding, and of the positions' skill. */
  drift?: number;
  edge?: number;
  choices?: number[];
  /** The record judged is the most profitable of this many, all of them logged. */
  bestOf?: number;
  days?: number;
}

export const NO_SKILL: Record<string, Kind> = {
  'Random positions, on noise': {},
  'Random positions, on a rising walk': { drift: 3 },
  'Long or flat at random, on a rising walk': { drift: 3, choices: [0, 1, 1] },
  'Always long, on a rising walk': { drift: 3, choices: [1] },
  'Best of twenty, on noise': { bestOf: 20 },
  'Best of twenty long or flat, on a rising walk': { drift: 3, choices: [0, 1, 1], bestOf: 20 },
};

export function shareCalledEdge({ choices = [-1, 1], bestOf = 1, days = 365, ...market }: Kind, records: number) {
  const rows = { start: 0, end: days * BARS_A_DAY };
  let edges = 0;
  for (let seed = 0; seed < records; seed++) {
    const random = Random.of(seed, bestOf, choices.length, market.drift ?? 0);
    const tried = Array.from({ length: bestOf }, () => wander(random, rows.end, choices));
    const bars = walk(random, tried[0], market);
    const profits = tried.map((positions) => runLedger(bars, terms, positions, rows).netProfit);
    const best = tried[profits.indexOf(Math.max(...profits))];
    if (verdictOf(gatherEvidence(bars, terms, best, rows), bestOf).verdict === 'edge') edges++;
  }
  return edges / records;
}
