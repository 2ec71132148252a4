// How often a recipe finds edges of known sizes in a dataset's own bars. Nothing is stored, and nothing counts as a trial.
import { Cancelled, UserError } from '../../contract/errors';
import { message } from '../../contract/messages';
import type { Input } from '../../contract/operations';
import { type EdgeKind, edgeKind, type PowerResult, type Strength } from '../../contract/power';
import { FEWEST_DAYS } from '../../contract/verdict';
import { columnsRead } from '../../features/catalogue';
import { periodsOf } from '../../market/calendar';
import { describeRows } from '../../market/ranges';
import { countTrials, footprintOf } from '../../workspace/trials';
import { performSideBySide } from '../run-pool';
import { binomialInterval } from '../statistics';
import { planStudy } from '../study/plan-study';
import type { StudyOptions } from '../study/run-study';
import { testRows } from '../study/walk-forward';
import { performRepeat, type Repeat, type RepeatOutcome, slowSpan } from './planted-run';

/** Each repeat is a whole study, so it is the smallest one unless more is asked for. */
const ONE_RUN = { folds: 1, seeds: 1 };
/** Over fewer bars than this, a slow trend is only a trend. */
const SHORTEST_SLOW = 24;

type Done = Repeat & RepeatOutcome;

function strengthOf(sharpe: number, done: Done[], edges: EdgeKind[]): Strength {
  const count = (result: Done['result'], among = done): number => among.filter((one) => one.result === result).length;
  const [repeats, found] = [done.length, count('found')];
  const sharpes = done.map(({ netSharpe }) => netSharpe).sort((a, b) => a - b);
  return {
    ...{ sharpe, repeats, found, rate: found / repeats, interval: binomialInterval(found, repeats) },
    flat: count('flat'),
    suspect: count('suspect'),
    diverged: count('diverged'),
    medianSharpe: (sharpes[(repeats - 1) >> 1] + sharpes[repeats >> 1]) / 2,
    foundIfKnown: done.filter(({ foundIfKnown }) => foundIfKnown).length,
    byEdge: (sharpe > 0 ? edges : []).map((edge) => {
      const ofEdge = done.filter((one) => one.edge === edge);
      return { edge, repeats: ofEdge.length, found: count('found', ofEdge) };
    }),
  };
}

export async function measurePower(
  workspace: string,
  request: Input<'power'>,
  options: StudyOptions,
): Promise<PowerResult> {
  const { resolved, ...planned } = await planStudy(workspace, {
    ...request,
    settings: { ...ONE_RUN, ...request.settings },
    vary: [],
  });
  const [{ design, dataset, market, plans }, { settings }] = [planned, resolved];
  const rows = testRows(design);
  const days = periodsOf(market, rows).lastRows.length;
  if (days < FEWEST_DAYS) throw new UserError('too-short-for-power', { days, needed: FEWEST_DAYS });
  const trials = 1 + settings.trials + (await countTrials(workspace, footprintOf(dataset, market, rows)));

  const usual = edgeKind.options.filter((edge) => edge !== 'slow-trend' || slowSpan(market) >= SHORTEST_SLOW);
  const edges = (request.edge.length > 0 ? [...new Set(request.edge)] : usual).slice(0, request.repeats);
  const sharpes = [...new Set([0, ...request.sharpe])].sort((a, b) => a - b);
  // Round by round, so that a stop leaves some repeats at every strength.
  const repeats = Array.from({ length: request.repeats }, (_, number) =>
    sharpes.map((sharpe): Repeat => ({ sharpe, edge: edges[number % edges.length], number })),
  ).flat();

  const done: Done[] = [];
  await performSideBySide(
    { thread: 'power-thread', perform: performRepeat },
    { ...planned, name: '', criteria: { trials, minSharpe: settings.minSharpe } },
    repeats,
    {
      ...options,
      threads: settings.threads ?? options.threads,
      alreadyDone: 0,
      onFinished: (repeat, outcome) => done.push({ ...repeat, ...outcome }),
    },
  );
  const bySharpe = sharpes.map((sharpe) => done.filter((one) => one.sharpe === sharpe));
  if (bySharpe.some(({ length }) => length === 0)) throw new Cancelled();

  const strengths = sharpes.map((sharpe, index) => strengthOf(sharpe, bySharpe[index], edges));
  const lastMissed = strengths.findLastIndex(({ sharpe, rate }) => sharpe === 0 || rate <= 0.5);
  const columns = [...new Set(columnsRead(plans[0][0].features))];
  return {
    dataset: { name: dataset.name, simulated: dataset.simulated },
    preset: plans[0][0].preset,
    folds: design.folds.length,
    seeds: design.seeds.length,
    range: describeRows(market, rows),
    ...{ trials, strengths },
    smallestSharpe: strengths[lastMissed + 1]?.sharpe ?? null,
    stopped: done.length < repeats.length,
    accounting: design.accounting,
    warnings: [
      ...(design.accounting.assumed.length > 0 ? [message('power-costs-assumed')] : []),
      ...(columns.length > 0
        ? [message('power-ignores-columns', { columns: columns.map((name) => name.trim()) })]
        : []),
    ],
  };
}
