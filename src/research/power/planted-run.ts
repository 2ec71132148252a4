// One repeat of a test of power: an edge is planted in a copy of the bars, a study is run on it, and the verdict is given.
import { hasCode } from '../../contract/errors';
import type { EdgeKind } from '../../contract/power';
import type { AccountConfig } from '../../contract/results';
import { DAY } from '../../contract/time';
import type { Criteria } from '../../contract/verdict';
import { columnsRead } from '../../features/catalogue';
import type { Market } from '../../market/bars';
import { average, type Edge, EDGES, plantEdge, type Planted } from '../../market/planting';
import { Random } from '../../market/random';
import { mean } from '../../trading/ratios';
import { atMid } from '../../trading/spread';
import type { RunOptions } from '../../training/trainer';
import { gatherEvidence } from '../evidence';
import { costOfFill } from '../scan/break-even';
import { allRuns, fitRun, type SeedRun, type StudyInput } from '../study/runs';
import { recordOf, settleFold, testRows } from '../study/walk-forward';
import { verdictOf } from '../verdict';
import { annualSharpe } from '../verdict-tests';

/** `criteria.trials` is the whole count. */
export type PowerInput = StudyInput & { criteria: Criteria };

export interface Repeat {
  sharpe: number;
  edge: EdgeKind;
  /** Repeats with one number have the same noise at every strength. */
  number: number;
}

export interface RepeatOutcome {
  result: 'found' | 'missed' | 'suspect' | 'flat' | 'diverged';
  netSharpe: number;
  foundIfKnown: boolean;
}

/** On short bars only a slow edge can pay usual costs. A slower one would feed on itself. */
const SLOW_TREND = 2 * DAY;
/** The no-trade bands that the rule which knows the edge may choose from, as fractions of a full position. */
const BANDS = [0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.65, 0.8, 1];

export function slowSpan({ bars: { time }, interval }: Market): number {
  return SLOW_TREND / (interval ?? (time[time.length - 1] - time[0]) / time.length);
}

function edgeOf(kind: EdgeKind, market: Market): Edge {
  if (kind !== 'slow-trend') return EDGES[kind];
  return () => {
    const recent = average(Math.max(1, slowSpan(market)));
    return ({ move }) => recent(move);
  };
}

/** A copy's price wanders far from the real one. As after a split, costs and volume still go by the real one. */
function withRealCosts(copy: Market, real: Market): Market {
  const scaled = (values: Float64Array): Float64Array =>
    values.map((value, row) => (value * copy.bars.open[row]) / real.bars.open[row]);
  const quotes = real.quotes && Object.entries(real.quotes).map(([name, distances]) => [name, scaled(distances)]);
  return {
    ...copy,
    adjustment: scaled(real.adjustment ?? real.bars.open.map(() => 1)),
    quotes: quotes && Object.fromEntries(quotes),
  };
}

/**
 * The forecast over the variance, moved only as far as it leaves a band. The band is the one with the best expected
 * Sharpe ratio at doubled costs, which a verdict needs a profit at.
 */
function knowingTheEdge({ market, forecast, volatility }: Planted, config: AccountConfig): Float64Array {
  const cost = 2 * Math.max(0, costOfFill(market, config).whole);
  const wanted = forecast.map((expected, row) => expected / volatility[row] ** 2 || 0);
  // Half of a full position is the usual one, so that few are cut off.
  const full = 2 * Math.sqrt(mean(wanted.map((size) => size * size)));
  const rules = BANDS.map((band) => {
    let [held, gain, risk] = [0, 0, 0];
    const positions = wanted.map((size, row) => {
      const banded = Math.max(size / full - band, Math.min(size / full + band, held));
      const position = Math.max(config.longOnly ? 0 : -1, Math.min(1, banded));
      gain += position * forecast[row] - cost * Math.abs(position - held);
      risk += (position * volatility[row]) ** 2;
      return (held = position);
    });
    return { positions, score: gain / Math.sqrt(risk) };
  });
  return rules.reduce((best, next) => (next.score > best.score ? next : best)).positions;
}

/** A study's record, made in memory. Null if a fold has no run that did not diverge. */
async function walk(input: StudyInput, options: RunOptions): Promise<Float32Array | null> {
  const { design } = input;
  const runs = allRuns(design);
  const outcomes = [];
  for (const fold of design.folds.keys()) {
    const seeds: (SeedRun | null)[] = [];
    for (const [index, id] of runs.entries()) {
      if (id.fold !== fold) continue;
      const report: RunOptions['report'] = ({ stage, fraction }) =>
        options.report({ stage, fraction: (index + (fraction ?? 0)) / runs.length });
      const run = await fitRun(input, id, { ...options, report });
      seeds.push(run && { member: run.fitted.members[0], positions: run.positions });
    }
    try {
      outcomes.push(await settleFold(input, fold, async () => seeds));
    } catch (error) {
      if (hasCode(error, 'fold-diverged')) return null;
      throw error;
    }
  }
  return recordOf(design, outcomes);
}

export async function performRepeat(real: PowerInput, repeat: Repeat, options: RunOptions): Promise<RepeatOutcome> {
  const { design, plans, criteria } = real;
  const seed = Random.of(design.seeds[0], repeat.number).bits();
  const source = atMid(real.market, design.accounting);
  const drawn = plantEdge(source, edgeOf(repeat.edge, source), repeat.sharpe, seed);
  const planted = { ...drawn, market: withRealCosts(drawn.market, source) };
  // What was known of the real bars' jumps and leaks is not true of the copy.
  const dataset = { ...real.dataset, adjustments: [], realJumps: [], leaks: [] };
  const input = { ...real, dataset, market: planted.market };

  function judged(positions: ArrayLike<number>, inputs: string[]) {
    const evidence = gatherEvidence({
      ...input,
      accounting: design.accounting,
      positions,
      inputs,
      rows: testRows(design),
    });
    // Costs that are only assumed would fail every verdict, whatever the edge.
    return verdictOf({ ...evidence, costsAssumed: false }, criteria.trials, criteria.minSharpe);
  }

  const record = await walk(input, options);
  const foundIfKnown = repeat.sharpe > 0 && judged(knowingTheEdge(planted, design.accounting), []).verdict === 'edge';
  if (!record) return { result: 'diverged', netSharpe: 0, foundIfKnown };
  const { verdict, evidence } = judged(record, columnsRead(plans[0][0].features));
  const missed = evidence.trades === 0 ? 'flat' : verdict === 'suspect' ? verdict : 'missed';
  const result = verdict === 'edge' ? 'found' : missed;
  return { result, netSharpe: annualSharpe(evidence), foundIfKnown };
}
