// What a study would run, how long it would take by a moment's training, and what it could confirm.
import { agentFor, catalogue } from '../../agents/registry';
import type { Progress } from '../../contract/events';
import type { Input, Result } from '../../contract/operations';
import { widthOf } from '../../market/basket';
import type { Basket, Market } from '../../market/bars';
import { periodsOf } from '../../market/calendar';
import { memberRows, type Rows, sliceMarket } from '../../market/ranges';
import { fitModel } from '../../training/fit';
import { fitToData, type Plan } from '../../training/plan';
import { countTrials, footprintOf } from '../../workspace/trials';
import { trialsTakenUp } from '../taking-up';
import { smallestConfirmable } from '../verdict';
import { planStudy, warningsOf } from './plan-study';
import { allRuns, recipeOfStudy, type StudyInput } from './runs';
import { testRows } from './walk-forward';

const TRIAL_BARS = 4000;
/** A basket's speed is tried on a few of its members. */
const [TRIAL_MEMBERS, TRIAL_ROWS] = [8, 12_000];
const TRIAL_PASSES = 250_000;
const TRIAL_MS = 150;
const CANDIDATES_TRIED = 3;
/** Features, checkpoints and the final pass cost about as much as this many steps for each of a fold's bars. */
const OVERHEAD_PER_BAR = 8;

/** And a solver's search after the rounds, as much as this many in all. */
const SOLVER_STEPS = 500_000;
/** On a basket it also scores each fit by deciding every member again. */
const SOLVER_STEPS_PER_BASKET_BAR = 14;

/** A basket's run that has no rounds fits twice and then decides, where its trial only fits. */
const BASKET_PASSES = 2;

/** Beside its runs, a basket's study makes inputs, rivals and a verdict on one thread. Measured at 33,000 to 60,000. */
const BASKET_BARS_JUDGED_A_SECOND = 40_000;

/** By what shapes the speed, so that typing a cost into the form does not train again. */
const speeds = new Map<string, number>();

const hasRounds = (plan: Plan): boolean => 'prepare' in agentFor(plan).training;

/** In a basket, each member's count. */
function barsIn({ basket }: Market, rows: Rows): number {
  const all = basket?.members.map((_, member) => memberRows(basket, member, rows)) ?? [rows];
  return all.reduce((sum, { start, end }) => sum + end - start, 0);
}

/** An agent that is fitted in one go takes a step a bar. */
function stepsOf(market: Market, plan: Plan): number {
  const { train, validation, test } = plan.split;
  const barsUntil = ({ end }: Rows): number => barsIn(market, { start: train.start, end });
  const solving = SOLVER_STEPS + (market.basket ? SOLVER_STEPS_PER_BASKET_BAR * barsUntil(validation) : 0);
  return hasRounds(plan)
    ? plan.settings.steps + OVERHEAD_PER_BAR * barsUntil(test) + (agentFor(plan).solver ? solving : 0)
    : barsUntil(validation);
}

/** The bars that a speed is tried on, and their account. Of a basket, the latest of its longest members. */
function trialOf(market: Market, plan: Plan): Pick<Plan, 'accounting'> & { market: Market } {
  const { accounting, split } = plan;
  const { portfolio } = accounting;
  if (!portfolio)
    return { accounting, market: sliceMarket(market, { start: 0, end: Math.min(TRIAL_BARS, split.train.end) }) };
  const start = Math.max(0, split.train.end - (hasRounds(plan) ? TRIAL_BARS : TRIAL_ROWS));
  const latest = sliceMarket(market, { start, end: split.train.end });
  const { members, origin } = latest.basket as Basket;
  const longest = [...members.keys()].sort((a, b) => members[b].slots.length - members[a].slots.length);
  const few = <One>(all: One[]): One[] => longest.slice(0, TRIAL_MEMBERS).map((member) => all[member]);
  return {
    accounting: { ...accounting, portfolio: { ...portfolio, members: few(portfolio.members) } },
    market: { ...latest, basket: { members: few(members), origin } },
  };
}

async function speedOf(whole: Market, plan: Plan): Promise<number> {
  const keys = catalogue.keysOf(plan.preset).filter((key) => key !== 'steps' && !catalogue.isAccountSetting(key));
  const key = JSON.stringify([plan.preset, plan.features, widthOf(whole), keys.map((key) => plan.settings[key])]);
  if (speeds.has(key)) return speeds.get(key) as number;

  const { market, accounting } = trialOf(whole, plan);
  const end = market.bars.time.length;
  const [train, none] = [
    { start: 0, end },
    { start: end, end },
  ];
  // Far more steps than a moment allows, which the agent puts in its own terms.
  const brief = fitToData({
    ...plan,
    accounting,
    settings: { ...plan.settings, steps: TRIAL_PASSES * end, learningRate: 1e-4 },
    sources: { ...plan.sources, steps: 'given' },
    split: { train, validation: none, test: none },
  });
  const stopper = new AbortController();
  let trainingSince = Infinity;
  const report = ({ secondsLeft }: Progress): void => {
    if (secondsLeft !== undefined) trainingSince = Math.min(trainingSince, performance.now());
    if (performance.now() - trainingSince > TRIAL_MS) stopper.abort();
  };
  const fit = () => fitModel(brief, market, null, { threads: 1, report, signal: stopper.signal });
  // So short a fit is mostly compiling, the first time.
  if (!hasRounds(plan)) await fit();
  const started = performance.now();
  const { summary } = await fit();
  const ofBasket = (1000 * barsIn(market, train)) / (performance.now() - started) / BASKET_PASSES;
  const speed = market.basket && !hasRounds(plan) ? ofBasket : summary.stepsPerSecond;
  speeds.set(key, speed);
  return speed;
}

async function estimateSeconds(
  { design, plans: all, market }: Omit<StudyInput, 'name'>,
  threads: number,
): Promise<number> {
  const { folds, candidates, seeds } = design;
  const tried = Math.min(CANDIDATES_TRIED, candidates.length);
  let [seconds, lanes] = [0, threads];
  for (let index = 0; index < tried; index++) {
    const candidate = Math.floor((index * candidates.length) / tried);
    const plans = all.map((ofFold) => ofFold[candidate]);
    const steps = plans.reduce((sum, plan) => sum + stepsOf(market, plan), 0);
    if (plans[0].settings.backend === 'tensorflow') lanes = 1;
    seconds += steps / (await speedOf(market, plans[0]));
  }
  const judging = market.basket
    ? barsIn(market, { start: 0, end: market.bars.time.length }) / BASKET_BARS_JUDGED_A_SECOND
    : 0;
  return (
    judging +
    (seconds * seeds.length * (candidates.length / tried)) /
      Math.min(lanes, folds.length * candidates.length * seeds.length)
  );
}

export async function previewStudy(
  workspace: string,
  request: Input<'planStudy'>,
  threads: number,
): Promise<Result<'planStudy'>> {
  const { resolved, ...input } = await planStudy(workspace, request);
  const [{ design, dataset, market }, { settings, sources }] = [input, resolved];
  const { lastRows, perYear } = periodsOf(market, testRows(design));
  const where = footprintOf(dataset, market, testRows(design));
  const takenUp = await trialsTakenUp(workspace, { where, recipe: recipeOfStudy(input) });
  const trials = 1 + settings.trials + (await countTrials(workspace, where, undefined, takenUp));
  const shown = catalogue.keys.filter(
    (key) => catalogue.isAccountSetting(key) || catalogue.setting(key).group === 'study',
  );
  return {
    ...design,
    settings: Object.fromEntries(shown.map((key) => [key, settings[key]])),
    sources: Object.fromEntries(shown.map((key) => [key, sources[key]])),
    runs: allRuns(design).length,
    seconds: await estimateSeconds(input, settings.threads ?? threads),
    warnings: warningsOf(input),
    trials,
    smallestSharpe: smallestConfirmable(lastRows.length, perYear, trials),
  };
}
