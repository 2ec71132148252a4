// A study's record beside buy and hold, two rules, ridge and the user's own formulas: same bars, same account.
import { Cancelled, UserError } from '../../contract/errors';
import type { Metrics } from '../../contract/metrics';
import type { RivalResult, Standing } from '../../contract/rivals';
import { DEFAULT_CRITERIA, FEWEST_DAYS, marked } from '../../contract/verdict';
import { runBacktest } from '../../simulation/backtest';
import { recipeOf } from '../../simulation/signals';
import { studySource } from '../../simulation/sources/study';
import type { Ledger } from '../../trading/ledger';
import { periodReturns } from '../../trading/metrics';
import { logRival } from '../../workspace/rival-log';
import { footprintOf } from '../../workspace/trials';
import { isInMemory, type Store } from '../../workspace/store';
import { gatherEvidence, mayBeSuspect } from '../evidence';
import { asOneSeries, sampleOf } from '../same-signals';
import { sharpeDifference } from '../sharpe-difference';
import { keyOf } from '../trials';
import { verdictOf } from '../verdict';
import { type Entrant, entrantsOf, pause, RIDGE, type RivalOptions, type Traded } from './entrants';
import { recipeOfStudy, type StudyInput } from './runs';
import { testRows } from './walk-forward';

type Positions = Traded['positions'];

const NOT_COMPARED = { difference: null, standing: 'unknown' } as const;

/** Any positions over the joined test ranges, with the study's costs and sizing. */
export function backtestOnTestRanges({ name, design, dataset, market }: StudyInput<Store>, positions: Positions) {
  const [{ accounting }, rows] = [design, testRows(design)];
  const record = { dataset, accounting, rows, criteria: DEFAULT_CRITERIA, segments: [], warnings: [], inputs: [] };
  const series = { positions, rows, outputs: new Float32Array(0), decisions: [], provenance: record, warnings: [] };
  return runBacktest({ source: studySource(name, record, false), market, series }).headline;
}

function compare(
  { market, design }: StudyInput<Store>,
  own: Ledger,
  other: Ledger,
): Pick<RivalResult, 'difference' | 'standing'> {
  // A ruined account has no Sharpe ratio, and has lost to any that survived.
  const [isRuined, isOtherRuined] = [own, other].map(({ ruinedAt }) => ruinedAt !== null);
  if (isRuined || isOtherRuined)
    return { difference: null, standing: isRuined === isOtherRuined ? 'unknown' : isRuined ? 'behind' : 'ahead' };

  const [{ returns, perYear }, others] = [own, other].map((ledger) => periodReturns(market, design.accounting, ledger));
  // A side that traded on a handful of days has shown too little of its risk.
  const isEnough = (days: Float64Array): boolean => !days.some(Boolean) || days.filter(Boolean).length >= FEWEST_DAYS;
  const found = [returns, others.returns].every(isEnough) && sharpeDifference(returns, others.returns);
  if (!found) return NOT_COMPARED;
  const [sharpe, low, high] = [found.difference, found.low, found.high].map((ratio) => ratio * Math.sqrt(perYear));
  const standing: Standing = low > 0 ? 'ahead' : high < 0 ? 'behind' : 'level';
  return { difference: { sharpe, low, high }, standing };
}

/** A rival gets no verdict, but a leak or a false price in its figures must not pass for a strategy. */
function audited({ design, dataset }: StudyInput<Store>, traded: Traded, ledger: Ledger, metrics: Metrics): Metrics {
  const record = { ...traded, dataset, accounting: design.accounting, rows: testRows(design) };
  return mayBeSuspect(record, ledger) ? marked(metrics, verdictOf(gatherEvidence(record, ledger), 1)) : metrics;
}

/** So that it is known again if the user takes it up. */
async function noteShown(input: StudyInput<Store>, { formula, chosen }: Entrant, positions: Positions): Promise<void> {
  const { workspace, design, dataset, market } = input;
  const { accounting } = design;
  if (isInMemory(workspace)) return;
  await logRival(workspace, {
    key: keyOf({ market, accounting, positions }),
    where: footprintOf(dataset, market, testRows(design)),
    name: formula ?? recipeOf({ preset: RIDGE, features: [] })[0],
    beside: recipeOfStudy(input),
    chosenFrom: chosen && {
      others: chosen.among.filter((other) => other !== formula),
      where: footprintOf(dataset, market, chosen.rows),
    },
    ...sampleOf(market.bars.time, asOneSeries(market, accounting, positions)),
  });
}

/**
 * @param record the study's own positions
 * @param earlier the rivals that it has been shown beside already, which need not be run again
 */
export async function rivalsOf(
  input: StudyInput<Store>,
  record: Positions,
  { against, earlier }: { against: string[]; earlier: RivalResult[] },
  options: RivalOptions,
): Promise<RivalResult[]> {
  const { ledgers, buyAndHold } = backtestOnTestRanges(input, record);
  function figuresOf(own: StudyInput<Store>, traded: Traded, ledger: Ledger, unmarked: Metrics) {
    const metrics = audited(own, traded, ledger, unmarked);
    const compared = metrics.suspect ? NOT_COMPARED : compare(input, ledgers.strategy, ledger);
    return { metrics, ...compared, warnings: traded.warnings };
  }
  const held = { positions: new Float32Array(record.length).fill(1), market: input.market, inputs: [], warnings: [] };
  const rivals: RivalResult[] = [
    {
      kind: input.market.basket ? 'equal-weight' : 'buy-and-hold',
      formula: null,
      ...figuresOf(input, held, ledgers.benchmark, buyAndHold),
    },
  ];

  async function run(entrant: Entrant): Promise<RivalResult> {
    const { kind, formula, features } = entrant;
    const traded = await entrant.trade().catch((error) => {
      // A rival that cannot run must not cost the user the study.
      if (error instanceof UserError && !(error instanceof Cancelled)) return { warnings: [error.reason] };
      throw error;
    });
    if (!('positions' in traded)) return { kind, formula, features, metrics: null, ...NOT_COMPARED, ...traded };
    const own = { ...input, design: { ...input.design, accounting: entrant.accounting ?? input.design.accounting } };
    const result = backtestOnTestRanges(own, traded.positions);
    if (result.metrics.trades) await noteShown(own, entrant, traded.positions);
    return { kind, formula, features, ...figuresOf(own, traded, result.ledgers.strategy, result.metrics) };
  }

  const entrants = entrantsOf(input, against, options);
  for (const [index, entrant] of entrants.entries()) {
    options.report({ stage: 'Running the rivals', fraction: index / entrants.length });
    await pause(options.signal);
    const known = earlier.find(
      ({ kind, formula, metrics }) => kind === entrant.kind && formula === entrant.formula && metrics,
    );
    rivals.push(known ?? (await run(entrant)));
  }
  return rivals;
}
