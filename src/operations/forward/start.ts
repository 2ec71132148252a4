// Begins a forward test: its terms are fixed, and its session is warmed up on the bars that there are.
import { statSync } from 'node:fs';
import type { Dataset } from '../../contract/datasets';
import { hasCode, UserError } from '../../contract/errors';
import type { Expectation } from '../../contract/expectation';
import type { ForwardFeed } from '../../contract/forward';
import { message, type Text } from '../../contract/messages';
import { refitWarnings } from '../../contract/models';
import type { Input } from '../../contract/operations';
import { feedsOf } from '../../contract/sources';
import { formatTime } from '../../contract/time';
import { dateShiftOf } from '../../contract/trading-dates';
import { asBasket } from '../../market/basket';
import type { Market } from '../../market/bars';
import { parseTime } from '../../market/clock';
import { closingTimes } from '../../market/closing-times';
import { sliceMarket } from '../../market/ranges';
import { expectationOf } from '../../research/expected-range';
import { judgeBacktest } from '../../research/judge';
import { refit } from '../../research/refit';
import { withCarriedVerdict } from '../../research/refit/carried-verdict';
import { runBacktest } from '../../simulation/backtest';
import { versionsOf } from '../../simulation/dataset-versions';
import { isUnfinished, type WrittenAt } from '../../simulation/forward/deadlines';
import { Follower } from '../../simulation/forward/follower';
import { instrumentsOf } from '../../simulation/forward/terms';
import { continuesOriginal } from '../../simulation/same-prices';
import { feedBarAt } from '../../simulation/session/slice';
import type { Signals } from '../../simulation/signals';
import { readDataset } from '../../workspace/datasets';
import { ForwardFolder, type ForwardRecord, ownerMark } from '../../workspace/forward';
import type { ModelFile } from '../../workspace/model-file';
import { hasModel, readModel } from '../../workspace/models';
import { hasStudy, readStudy } from '../../workspace/studies';
import { loadSignals, openSource } from '../backtests/sources';
import type { Context } from '../handler';
import { checkedWebhook } from './events';
import { download, takeFiles, writtenAt } from './feeds';
import { parseRefitEvery, recipeOf } from './refits';
import { now, readStatus, type Status } from './status';

type Request = Input<'startForward'>;
type Source = ForwardRecord['source'];

/** The chart shows so many bars from before the start, fewer of each where there are many members. */
const [HISTORY_BARS, HISTORY_CELLS] = [120, 3000];

function sourceOf(workspace: string, { model, study, rule, dataset }: Request): Source {
  if ([model, study, rule].filter((given) => given !== undefined).length !== 1 || (rule !== undefined && !dataset))
    throw new UserError('forward-needs-one');
  if (rule !== undefined) return { kind: 'rule', name: rule.trim() };
  const name = (model ?? study) as string;
  return { kind: study || (!hasModel(workspace, name) && hasStudy(workspace, name)) ? 'study' : 'model', name };
}

async function ownDataset(workspace: string, { kind, name }: Source): Promise<Dataset> {
  const origin = kind === 'study' ? (await readStudy(workspace, name)).design : (await readModel(workspace, name)).info;
  return (await versionsOf(workspace, origin)).current;
}

function feedOf(dataset: Dataset, folder: string | undefined): ForwardFeed {
  const isDownloaded = feedsOf(dataset).length > 0;
  if (folder === undefined) return { kind: isDownloaded ? 'download' : 'appends' };
  if (isDownloaded) throw new UserError('forward-bad-folder', { folder, problem: 'downloaded' });
  if (statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return { kind: 'folder', folder };
  throw new UserError('forward-bad-folder', { folder, problem: 'missing' });
}

/** What its record out of sample says. Showing that is a trial, as it is anywhere else. */
async function recordOf(workspace: string, signals: Signals, { kind }: Source, model?: ModelFile) {
  const warnings: Text[] = [];
  let expectation: Expectation | null;
  let verdict;
  if (model?.info.refitted) {
    const { info } = model;
    ({ verdict } = await withCarriedVerdict(workspace, info));
    const [own, carried] = [signals.source, info].map(({ accounting }) =>
      JSON.stringify({ ...accounting, assumed: [], stated: {}, funding: undefined }),
    );
    const isAlike =
      own === carried &&
      signals.source.segments[0].strategy.policySettings.confidence === (info.settings.confidence ?? 0) &&
      (await versionsOf(workspace, info).then(
        (versions) => versions.current.name === signals.source.dataset.name && continuesOriginal(workspace, versions),
        () => false,
      ));
    if (!isAlike) warnings.push(message('forward-other-terms'));
    warnings.push(...refitWarnings(info));
    expectation = warnings.length === 0 ? (info.expectation ?? null) : null;
  } else {
    const result = runBacktest(signals);
    verdict = (await judgeBacktest(workspace, result))[0]?.verdict;
    expectation = expectationOf(result);
  }
  if (verdict !== 'edge') warnings.unshift(message('forward-source-verdict', { kind, verdict: verdict ?? null }));
  // A profit that cannot be believed predicts nothing.
  return { expectation: verdict === 'suspect' ? null : expectation, warnings };
}

/** Without a last row that is still forming, which is then the first to be decided. */
function finishedBars(dataset: Dataset, market: Market, written: WrittenAt): Market {
  const [owns, rows] = [instrumentsOf(dataset), market.bars.time.length];
  const isForming = asBasket(market).basket.members.some(
    (member, index) => member.slots.at(-1) === rows - 1 && isUnfinished(owns[index], member.market, written),
  );
  return isForming && rows > 1 ? sliceMarket(market, { start: 0, end: rows - 1 }) : market;
}

function lastBarsOf(dataset: Dataset, past: Market) {
  const members = past.basket?.members.map(({ market }) => market) ?? [past];
  const count = Math.max(1, Math.min(HISTORY_BARS, Math.floor(HISTORY_CELLS / members.length)));
  const tails = members.map((own) =>
    sliceMarket(own, { start: Math.max(0, own.bars.time.length - count), end: Infinity }),
  );
  const closes = tails.map(
    (market, member) => closingTimes({ dataset: instrumentsOf(dataset)[member], market }, 'latest').at(-1) ?? 0,
  );
  const history = tails.map((own) => Array.from(own.bars.time, (_, row) => feedBarAt(own, row, [])));
  return { history, closedAt: Math.max(...closes) };
}

export async function startForward(request: Request, context: Context): Promise<ForwardFolder> {
  const { workspace, report } = context;
  const name = ForwardFolder.claim(workspace, request.name);
  const source = sourceOf(workspace, request);
  const given =
    request.dataset === undefined ? await ownDataset(workspace, source) : await readDataset(workspace, request.dataset);
  if (given.interval === null) throw new UserError('forward-needs-bars', { dataset: given.name });
  const named = { name: given.name, simulated: given.simulated, interval: given.interval };
  const feed = feedOf(given, request.folder);
  const refitEvery = parseRefitEvery(request.refitEvery ?? 'never', { source, dataset: named });
  const webhook = checkedWebhook(request.webhook);

  // Bars that exist already are no test, so they are fetched before it begins.
  report({ stage: 'Fetching bars', fraction: null });
  const status: Pick<Status, 'files'> = { files: {} };
  if (feed.kind === 'folder') await takeFiles(feed.folder, given.name, status, context);
  if (feed.kind === 'download')
    await download([given.name], context).catch(
      (error) => hasCode(error, 'source-unavailable') || Promise.reject(error),
    );

  const stored =
    source.kind === 'study'
      ? (await refit(workspace, { source: source.name, kind: 'study', dataset: given.name }, context)).name
      : source.name;
  const model = source.kind === 'rule' ? undefined : await readModel(workspace, stored);
  const asked = model
    ? ({ kind: 'model', model: stored, dataset: given.name } as const)
    : ({ kind: 'rule', rule: source.name, dataset: given.name } as const);
  const signals = await loadSignals(await openSource(workspace, asked, request.settings), context);
  const { dataset, accounting, segments } = signals.source;
  const { expectation, warnings } = await recordOf(workspace, signals, source, model);
  if (model?.info.isLastFold) warnings.push(message('forward-last-fold', { model: stored }));

  report({ stage: 'Warming up', fraction: null });
  const past = finishedBars(dataset, signals.market, writtenAt(status, dataset));
  const { history, closedAt } = lastBarsOf(dataset, past);
  const after = past.bars.time[past.bars.time.length - 1];
  const seenUntil = model && parseTime(model.info.seen.to);
  const startedAt = formatTime(now());
  const record: ForwardRecord = {
    ...{ source, dataset: named, feed, refitEvery, after, closedAt, expectation },
    rule: model ? undefined : signals.series.provenance.recipe?.[0],
    dateShift: dataset.members ? past.dateShift : dateShiftOf(dataset),
    instrument: instrumentsOf(dataset)[0].instrument,
    ...{
      startedAt,
      owner: ownerMark(startedAt),
      stoppedAt: null,
      capital: accounting.capital,
      currency: accounting.currency,
    },
    seenUntil:
      seenUntil !== undefined && seenUntil > Math.max(closedAt, after + named.interval) ? seenUntil : undefined,
    warnings: [...warnings, ...(accounting.assumed.length > 0 ? [message('forward-costs-assumed')] : [])],
  };
  const policySettings = segments[0]?.strategy.policySettings ?? { longOnly: false, confidence: 0 };
  return ForwardFolder.create(workspace, name, async (draft) => {
    await draft.writeRecord(record);
    await draft.writeTerms({ dataset, accounting, policySettings, history });
    await draft.writeNotes('status', { ...(await readStatus(draft)), ...status });
    if (model) await draft.writeModel(0, model);
    if (webhook) await draft.writeWebhook(webhook);
    if (refitEvery !== null) await recipeOf(draft, record);
    await (await Follower.open(draft, record, past)).saveSnapshot();
  });
}
