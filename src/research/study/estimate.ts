// What a study would run, how long it would take by a moment's training, and what it could confirm.
import { agentFor, catalogue } from '../../agents/registry';
import type { Progress } from '../../contract/events';
import type { Input, Result } from '../../contract/operations';
import type { Market } from '../../market/bars';
import { periodsOf } from '../../market/calendar';
import { sliceMarket } from '../../market/ranges';
import { fitModel } from '../../training/fit';
import { fitToData, type Plan } from '../../training/plan';
import { countTrials, footprintOf } from '../../workspace/trials';
import { trialsTakenUp } from '../taking-up';
import { smallestConfirmable } from '../verdict';
import { planStudy, warningsOf } from './plan-study';
import { allRuns, recipeOfStudy, type StudyInput } from './runs';
import { testRows } from './walk-forward';

const TRIAL_BARS = 4000;
const TRIAL_PASSES = 250_000;
const TRIAL_MS = 150;
const CANDIDATES_TRIED = 3;
/** Features, checkpoints and the final pass cost about as much as this many steps for each of a fold's bars. */
const OVERHEAD_PER_BAR = 8;

/** And a solver's search after the rounds, as much as this many in all. */
const SOLVER_STEPS = 500_000;

/** By what shapes the speed, so that typing a cost into the form does not train again. */
const speeds = new Map<string, number>();

const hasRounds = (plan: Plan): boolean => 'prepare' in agentFor(plan).training;

/** An agent that is fitted in one go takes a step a bar. */
function stepsOf(plan: Plan): number {
  const { train, validation, test } = plan.split;
  return hasRounds(plan)
    ? plan.settings.steps + OVERHEAD_PER_BAR * (test.end - train.start) + (agentFor(plan).solver ? SOLVER_STEPS : 0)
    : validation.end - train.start;
}

async function speedOf(market: Market, plan: Plan): Promise<number> {
  const keys = catalogue.keysOf(plan.preset).filter((key) => key !== 'steps' && !catalogue.isAccountSetting(key));
  const key = JSON.stringify([plan.preset, plan.features, keys.map((key) => plan.settings[key])]);
  if (speeds.has(key)) return speeds.get(key) as number;

  const end = Math.min(TRIAL_BARS, plan.split.train.end);
  const [train, none] = [
    { start: 0, end },
    { start: end, end },
  ];
  // Far more steps than a moment allows, which the agent puts in its own terms.
  const brief = fitToData({
    ...plan,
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
  const fit = () => fitModel(brief, sliceMarket(market, train), null, { threads: 1, report, signal: stopper.signal });
  // So short a fit is mostly compiling, the first time.
  if (!hasRounds(plan)) await fit();
  const { summary } = await fit();
  speeds.set(key, summary.stepsPerSecond);
  return summary.stepsPerSecond;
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
    const steps = plans.reduce((sum, plan) => sum + stepsOf(plan), 0);
    if (plans[0].settings.backend === 'tensorflow') lanes = 1;
    seconds += steps / (await speedOf(market, plans[0]));
  }
  return (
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
