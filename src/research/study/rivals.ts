// A study's record beside buy and hold, two rules, ridge and the user's own formulas: same bars, same account.
import { setImmediate } from 'node:timers/promises';
import { catalogue } from '../../agents/registry';
import { Cancelled, UserError } from '../../contract/errors';
import type { Monitor } from '../../contract/events';
import type { Text } from '../../contract/messages';
import type { RivalResult, Standing } from '../../contract/rivals';
import { itemsOf } from '../../contract/setting-fields';
import { COMMON_SETTINGS } from '../../contract/settings';
import { DEFAULT_CRITERIA, FEWEST_DAYS } from '../../contract/verdict';
import { columnsRead } from '../../features/catalogue';
import { runBacktest } from '../../simulation/backtest';
import { recipeOf, type SignalSeries } from '../../simulation/signals';
import { ruleSource } from '../../simulation/sources/rule';
import { studySource } from '../../simulation/sources/study';
import { type Plan, planRun } from '../../training/plan';
import type { Ledger } from '../../trading/ledger';
import { periodReturns } from '../../trading/metrics';
import { loadMarket } from '../../workspace/datasets';
import { withJoins } from '../../workspace/joins';
import { logRival } from '../../workspace/rival-log';
import { footprintOf } from '../../workspace/trials';
import { sampleOf } from '../same-signals';
import { sharpeDifference } from '../sharpe-difference';
import { keyOf } from '../trials';
import { type ChosenRule, chooseRule } from './rival-rules';
import { fitRun, recipeOfStudy, type StudyInput } from './runs';
import { joined, testRows } from './walk-forward';

const RIDGE = 'ridge';

type Positions = SignalSeries['positions'];
type Options = Monitor & { threads: number };

interface Entrant extends Pick<RivalResult, 'kind' | 'formula' | 'features'> {
  chosen?: ChosenRule;
  /** Its positions, a row a bar of the dataset. */
  trade(): Promise<{ positions: Positions; warnings: Text[] }>;
}

/** Any positions over the joined test ranges, with the study's costs and sizing. */
export function backtestOnTestRanges({ name, design, dataset, market }: StudyInput, positions: Positions) {
  const [{ accounting }, rows] = [design, testRows(design)];
  const record = { dataset, accounting, rows, criteria: DEFAULT_CRITERIA, segments: [], warnings: [], inputs: [] };
  const series = { positions, rows, outputs: new Float32Array(0), decisions: [], provenance: record, warnings: [] };
  return runBacktest({ source: studySource(name, record, false), market, series }).headline;
}

function ruleEntrant({ workspace, dataset, market }: StudyInput, kind: Entrant['kind'], formula: string): Entrant {
  async function trade() {
    // It may read other datasets than the study does.
    const own = await withJoins(workspace, dataset, [formula]);
    const source = ruleSource(formula, own);
    const bars = own === dataset ? market : await loadMarket(workspace, own);
    const { positions, warnings } = await source.signalsOn(bars, workspace);
    return { positions, warnings: [...source.warnings, ...warnings] };
  }
  return { kind, formula, trade };
}

const usualInputs = (preset: string): string[] =>
  itemsOf(String(catalogue.findPreset(preset)?.settings.features ?? COMMON_SETTINGS.features.default));

/**
 * Ridge's own inputs, and whatever the study knows besides. A preset's dozens of views of the same prices would only
 * blunt it, and to withhold a column or a formula that the user added would flatter the agent.
 */
function featuresForRidge({ plans }: StudyInput): string | undefined {
  const added = plans[0].flatMap(({ preset, settings, features, sources }) => {
    const items = itemsOf(settings.features);
    if (sources.features !== 'given') return columnsRead(features).length > 0 ? items : [];
    return items.filter((item) => item === 'orderflow' || !usualInputs(preset).includes(item));
  });
  return added.length > 0 ? [...new Set([...usualInputs(RIDGE), ...added])].join(',') : undefined;
}

function ridgeEntrant(input: StudyInput, { threads, signal }: Options): Entrant {
  const { design, dataset, market } = input;
  const features = featuresForRidge(input);
  function planBeside({ split, settings, accounting }: Plan): Plan {
    const plan = planRun(
      { preset: RIDGE, settings: features ? { features } : {} },
      dataset,
      market.bars.time,
      null,
      split,
    );
    const shared = Object.entries(settings).filter(
      ([key]) => catalogue.findSetting(key) && catalogue.isAccountSetting(key),
    );
    return { ...plan, accounting, settings: { ...plan.settings, ...Object.fromEntries(shared) } };
  }
  async function trade() {
    const plans = input.plans.map(([own]) => [planBeside(own)]);
    const parts = [];
    for (const [fold, { validation, test }] of design.folds.entries()) {
      await pause(signal);
      const run = await fitRun({ ...input, plans }, { fold, candidate: 0, seed: 0 }, { threads, signal, report() {} });
      if (!run) throw new UserError('fold-diverged', { fold: fold + 1 });
      parts.push(run.positions.slice(test.start - validation.start));
    }
    return { positions: joined(design, parts), warnings: [] };
  }
  return { kind: 'ridge', formula: null, features, trade };
}

/** Lets a stop be heard. */
async function pause(signal: AbortSignal): Promise<void> {
  await setImmediate();
  if (signal.aborted) throw new Cancelled();
}

function compare(
  { market, design }: StudyInput,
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
  if (!found) return { difference: null, standing: 'unknown' };
  const [sharpe, low, high] = [found.difference, found.low, found.high].map((ratio) => ratio * Math.sqrt(perYear));
  const standing: Standing = low > 0 ? 'ahead' : high < 0 ? 'behind' : 'level';
  return { difference: { sharpe, low, high }, standing };
}

/** So that it is known again if the user takes it up. */
async function noteShown(input: StudyInput, { formula, chosen }: Entrant, positions: Positions): Promise<void> {
  const { workspace, design, dataset, market } = input;
  await logRival(workspace, {
    key: keyOf({ market, accounting: design.accounting, positions }),
    where: footprintOf(dataset, market, testRows(design)),
    name: formula ?? recipeOf({ preset: RIDGE, features: [] })[0],
    beside: recipeOfStudy(input),
    chosenFrom: chosen && {
      others: chosen.among.filter((other) => other !== formula),
      where: footprintOf(dataset, market, chosen.rows),
    },
    ...sampleOf(market.bars.time, positions),
  });
}

/**
 * @param record the study's own positions
 * @param earlier the rivals that it has been shown beside already, which need not be run again
 */
export async function rivalsOf(
  input: StudyInput,
  record: Positions,
  { against, earlier }: { against: string[]; earlier: RivalResult[] },
  options: Options,
): Promise<RivalResult[]> {
  const { ledgers, buyAndHold } = backtestOnTestRanges(input, record);
  const held = { metrics: buyAndHold, ...compare(input, ledgers.strategy, ledgers.benchmark), warnings: [] };
  const rivals: RivalResult[] = [{ kind: 'buy-and-hold', formula: null, ...held }];

  async function run(entrant: Entrant): Promise<RivalResult> {
    const { kind, formula, features } = entrant;
    const traded = await entrant.trade().catch((error) => {
      // A rival that cannot run must not cost the user the study.
      if (error instanceof UserError && !(error instanceof Cancelled)) return { warnings: [error.reason] };
      throw error;
    });
    const described = { kind, formula, features, warnings: traded.warnings };
    if (!('positions' in traded)) return { ...described, metrics: null, difference: null, standing: 'unknown' };
    const result = backtestOnTestRanges(input, traded.positions);
    if (result.metrics.trades) await noteShown(input, entrant, traded.positions);
    return { ...described, metrics: result.metrics, ...compare(input, ledgers.strategy, result.ledgers.strategy) };
  }

  const entrants = [
    ...(['trend', 'reversal'] as const).map((kind) => {
      const chosen = chooseRule(kind, input.market, input.design);
      return { ...ruleEntrant(input, kind, chosen.formula), chosen };
    }),
    ridgeEntrant(input, options),
    ...against.map((formula) => ruleEntrant(input, 'given', formula)),
  ];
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
