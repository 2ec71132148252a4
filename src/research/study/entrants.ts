// The rivals that trade, and how each comes by its positions.
import { setImmediate } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { catalogue } from '../../agents/registry';
import { datasetWarnings } from '../../contract/dataset-warnings';
import { Cancelled, UserError } from '../../contract/errors';
import type { Monitor } from '../../contract/events';
import type { Text } from '../../contract/messages';
import type { AccountConfig } from '../../contract/results';
import type { RivalResult } from '../../contract/rivals';
import { itemsOf } from '../../contract/setting-fields';
import { COMMON_SETTINGS } from '../../contract/settings';
import { columnsRead } from '../../features/catalogue';
import { barsPerYear } from '../../market/calendar';
import { plainlyAllocated } from '../../trading/portfolio/ledger';
import type { SignalSeries } from '../../simulation/signals';
import { ruleSource } from '../../simulation/sources/rule';
import { type Plan, planRun } from '../../training/plan';
import { loadMarket } from '../../workspace/markets';
import { withJoins } from '../../workspace/joins';
import type { Store } from '../../workspace/store';
import type { PositionRecord } from '../evidence';
import { type ChosenRule, chooseRule } from './rival-rules';
import { fitRun, inTest, type StudyInput } from './runs';
import { joined } from './walk-forward';

export const RIDGE = 'ridge';

export type RivalOptions = Monitor & { threads: number };

/** A rival's positions, a row a bar of the dataset, with the bars and the columns that it read. */
export interface Traded extends Pick<PositionRecord, 'market' | 'inputs'> {
  positions: SignalSeries['positions'];
  warnings: Text[];
}

export interface Entrant extends Pick<RivalResult, 'kind' | 'formula' | 'features'> {
  chosen?: ChosenRule;
  /** Where it is not sized as the study is. */
  accounting?: AccountConfig;
  trade(): Promise<Traded>;
}

function ruleEntrant(
  { workspace, design, dataset, market }: StudyInput<Store>,
  kind: Entrant['kind'],
  formula: string,
): Entrant {
  async function trade() {
    // It may read other datasets than the study does.
    const own = await withJoins(workspace, dataset, [formula]);
    const source = ruleSource(formula, own, { quantity: design.accounting.quantity });
    const bars = own === dataset ? market : await loadMarket(workspace, own);
    const { positions, warnings, provenance } = await source.signalsOn(bars, workspace);
    // The study gives those of its own dataset once.
    const given = datasetWarnings(dataset);
    const added = source.warnings.filter((warning) => !given.some((other) => isDeepStrictEqual(warning, other)));
    return { positions, market: bars, inputs: provenance.inputs, warnings: [...added, ...warnings] };
  }
  return { kind, formula, trade };
}

const usualInputs = (preset: string): string[] =>
  itemsOf(String(catalogue.findPreset(preset)?.settings.features ?? COMMON_SETTINGS.features.default));

/**
 * Ridge's own inputs, and whatever the study knows besides. A preset's dozens of views of the same prices would only
 * blunt it, and to withhold a column or a formula that the user added would flatter the agent.
 */
function featuresForRidge({ plans, dataset }: StudyInput<Store>): string | undefined {
  const added = plans[0].flatMap(({ preset, settings, features, sources }) => {
    const items = itemsOf(settings.features);
    if (sources.features !== 'given') return columnsRead(features).length > 0 ? items : [];
    return items.filter((item) => item === 'orderflow' || !usualInputs(preset).includes(item));
  });
  // Its own inputs are returns, which prices that reach zero do not have.
  const own = dataset.lowest === undefined ? usualInputs(RIDGE) : [];
  return added.length > 0 ? [...new Set([...own, ...added])].join(',') : undefined;
}

function ridgeEntrant(input: StudyInput<Store>, { threads, signal }: RivalOptions): Entrant {
  const { design, dataset, market } = input;
  const features = featuresForRidge(input);
  function planBeside({ split, settings, accounting }: Plan): Plan {
    const plan = planRun(
      { preset: RIDGE, settings: { quantity: accounting.quantity, ...(features && { features }) } },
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
    for (const fold of design.folds.keys()) {
      await pause(signal);
      const run = await fitRun({ ...input, plans }, { fold, candidate: 0, seed: 0 }, { threads, signal, report() {} });
      if (!run) throw new UserError('fold-diverged', { fold: fold + 1 });
      parts.push(inTest(design, fold, run.positions));
    }
    return { positions: joined(design, parts), market, inputs: columnsRead(plans[0][0].features), warnings: [] };
  }
  return { kind: 'ridge', formula: null, features, trade };
}

/** Lets a stop be heard. */
export async function pause(signal: AbortSignal): Promise<void> {
  await setImmediate();
  if (signal.aborted) throw new Cancelled();
}

/** A year of bars, unless the bars before the first test range are too few to fill it. */
function momentumRule({ market, design }: StudyInput<Store>): string {
  const bars = Math.min(Math.round(barsPerYear(market)), design.folds[0].test.start);
  return `sign(change(close, ${bars}))`;
}

/** A basket's rules are sized as `backtest --rule` sizes them, within the study's limits on side. */
function basketEntrants(input: StudyInput<Store>, against: string[]): Entrant[] {
  const { accounting: own } = input.design;
  const long = plainlyAllocated(own, 'equal-risk');
  const portfolio = long.portfolio && { ...long.portfolio, marketNeutral: own.portfolio?.marketNeutral };
  const rule = (kind: Entrant['kind'], formula: string): Entrant => ({
    ...ruleEntrant(input, kind, formula),
    accounting: kind === 'equal-risk' ? long : { ...long, portfolio },
  });
  return [rule('equal-risk', '1'), rule('momentum', momentumRule(input)), ...against.map((one) => rule('given', one))];
}

export const entrantsOf = (input: StudyInput<Store>, against: string[], options: RivalOptions): Entrant[] =>
  input.market.basket ? basketEntrants(input, against) : instrumentEntrants(input, against, options);

const instrumentEntrants = (input: StudyInput<Store>, against: string[], options: RivalOptions): Entrant[] => [
  ...(['trend', 'reversal'] as const).map((kind) => {
    const chosen = chooseRule(kind, input.market, input.design);
    return { ...ruleEntrant(input, kind, chosen.formula), chosen };
  }),
  ridgeEntrant(input, options),
  ...against.map((formula) => ruleEntrant(input, 'given', formula)),
];
