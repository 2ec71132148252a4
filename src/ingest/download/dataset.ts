// From feeds to a saved dataset or basket. Nothing reaches the workspace until every instrument is whole.
import { symbolKey } from '../../contract/baskets';
import type { BasketMember, Dataset } from '../../contract/datasets';
import type { Changes } from '../../contract/download';
import { Cancelled, hasCode, UserError } from '../../contract/errors';
import { type Fields, message, type Text } from '../../contract/messages';
import { someSymbols } from '../../contract/messages/basket-data';
import type { Feed } from '../../contract/sources';
import { parseTime } from '../../market/clock';
import { saveDataset } from '../../workspace/datasets';
import { adoptFunding } from '../../workspace/funding';
import { withScratch } from '../../workspace/scratch';
import { eachMember, withBasketDraft } from '../basket/draft';
import { byKey, notesAfter } from '../basket/import';
import type { ImportContext } from '../datasets/read-source';
import { thinAfter } from '../datasets/updates';
import { fileNames } from '../shared/quality-report';
import { warning } from '../shared/stored-notes';
import { downloadAll, type Downloaded, downloadNew, sourceOf, type Work } from './instrument';
import type { Provider } from './provider';
import { clearSpools } from './spool';

export interface Plan {
  name: string;
  interval: number;
  /** Each with the instrument that it extends, if it does. */
  parts: { name: string; feed: Feed; base?: BasketMember }[];
  isBasket: boolean;
  /** The dataset that is being extended. */
  base?: Dataset;
  /** The one that is being replaced. */
  replaced?: Partial<Dataset>;
  force?: boolean;
}

export interface Outcome {
  dataset: Dataset;
  changes: Changes;
  warnings: Text[];
}

export interface DownloadContext extends ImportContext {
  providerOf(feed: Feed): Promise<Provider>;
}

const REPORT_MS = 100;

/** Fetches one part after another, and reports how far the whole has come. */
function fetcher({ name, interval, parts, replaced }: Plan, context: DownloadContext, scratch: string) {
  const { workspace, inspect, report } = context;
  const earlier = byKey(replaced?.members);
  const began = performance.now();
  let reported = -Infinity;
  /** A resumed download starts part of the way, and that says nothing of its speed. */
  let start: { at: number; fraction: number } | undefined;
  return async (part: Plan['parts'][number]): Promise<Downloaded | null> => {
    function onProgress(ofPart: number): void {
      const [at, fraction] = [performance.now() - began, (parts.indexOf(part) + ofPart) / parts.length];
      if (fraction > 0) start ??= { at, fraction };
      if (at - reported < REPORT_MS) return;
      reported = at;
      const pace = start && at - start.at > 2000 ? (at - start.at) / (fraction - start.fraction) : Infinity;
      const secondsLeft = pace < Infinity ? (pace * (1 - fraction)) / 1000 : undefined;
      report({ stage: `Downloading ${part.name}`, fraction, secondsLeft });
    }
    onProgress(0);
    const provider = await context.providerOf(part.feed);
    const work: Work = { workspace, inspect, name, interval, scratch, provider, onProgress };
    if (part.base) return downloadNew(work, part.feed, part.base);
    const was = replaced?.members ? earlier.get(symbolKey(part.name)) : replaced;
    return downloadAll(work, part.feed, part.name, was);
  };
}

function saveOne(plan: Plan, context: DownloadContext): Promise<Outcome> {
  const { workspace, signal } = context;
  return withScratch(workspace, async (scratch) => {
    const downloaded = await fetcher(plan, context, scratch)(plan.parts[0]);
    if (!downloaded)
      return { dataset: plan.base as Dataset, changes: { added: 0, revised: 0, fundingRates: 0 }, warnings: [] };
    const { bars, details, over, changes, warnings } = downloaded;
    context.report({ stage: 'Saving', fraction: null });
    if (details.instrument.funding) await adoptFunding(workspace, scratch, details.instrument.funding);
    const options = { force: plan.force, over, signal };
    return { dataset: await saveDataset(workspace, bars, { ...details, name: plan.name }, options), changes, warnings };
  });
}

/** Members that are only being updated need a request or two each, and the wait for those is most of the time. */
const UPDATED_AT_ONCE = 6;

/** Gives each part's result in turn, and works on the next few meanwhile. The first goes alone, and loads the markets. */
function ahead<Result>(parts: Plan['parts'], work: (part: Plan['parts'][number]) => Promise<Result>) {
  const begun = new Map<number, Promise<Result>>();
  return {
    take(part: Plan['parts'][number]): Promise<Result> {
      const index = parts.indexOf(part);
      const result = begun.get(index) ?? work(part);
      begun.delete(index);
      for (let next = index + 1; index > 0 && next < index + UPDATED_AT_ONCE && parts[next]?.base; next++) {
        if (begun.has(next)) continue;
        const promise = work(parts[next]);
        // Its failure is met at its turn.
        promise.catch(() => {});
        begun.set(next, promise);
      }
      return result;
    },
    settled: () => Promise.allSettled(begun.values()),
  };
}

function saveBasket(plan: Plan, context: DownloadContext): Promise<Outcome> {
  const { workspace, signal } = context;
  const { name, parts, base } = plan;
  return withBasketDraft(workspace, async (draft) => {
    const fetching = ahead(parts, fetcher(plan, context, draft.scratch));
    const unchanged = byKey(base?.members);
    const changes = { added: 0, revised: 0, fundingRates: 0 };
    const [warnings, delisted, changed]: [Text[], string[], string[]] = [[], [], []];
    await eachMember(parts, async (part) => {
      const downloaded = await fetching.take(part).catch((error) => {
        // One member that was delisted must not stop the others.
        const isGone = hasCode(
          error,
          'source-unknown-symbol',
          'source-delisted',
          'source-no-bars',
          'source-lacks-bars',
        );
        if (!part.base || !isGone) throw error;
        delisted.push(part.name);
      });
      if (!downloaded) return;
      await draft.add(downloaded.bars, downloaded.details, downloaded.over);
      unchanged.delete(symbolKey(part.name));
      changed.push(part.name);
      for (const count of ['added', 'revised', 'fundingRates'] as const) changes[count] += downloaded.changes[count];
      warnings.push(...downloaded.warnings.map((note) => message('note-on-files', { files: part.name, note })));
    }).catch(async (error) => {
      await fetching.settled();
      // A source that is down is no fault of the member at which that showed.
      const { cause } = hasCode(error, 'member-failed') ? (error.reason.fields as Fields['member-failed']) : {};
      throw typeof cause === 'object' && cause.code === 'source-unavailable' ? new UserError(cause) : error;
    });
    const ofDelisted = delisted.length > 0 ? [warning(message('members-not-served', someSymbols(delisted)))] : [];
    warnings.push(...ofDelisted);
    if (base && changed.length === 0) return { dataset: base, changes, warnings };

    context.report({ stage: 'Saving', fraction: null });
    await eachMember([...unchanged.values()], (member) => draft.keep(member));
    if (!base) {
      const source = sourceOf(parts[0].feed, fileNames(changed));
      return { dataset: await draft.save({ name, source }, { force: plan.force, signal }), changes, warnings };
    }
    const added = parts.filter((part) => !part.base).map((part) => part.name);
    const counts = { bars: changes.added, extended: changed.length - added.length, added: someSymbols(added) };
    const details = {
      ...{ name, source: base.source, reading: base.reading, updates: (base.updates ?? 0) + 1 },
      notes: notesAfter(base.notes, [message('members-appended', counts), ...ofDelisted]),
      appended: { from: parseTime(base.first.time), to: parseTime(base.last.time) },
    };
    return { dataset: await draft.save(details, { over: { dataset: base }, signal }), changes, warnings };
  });
}

export async function carryOut(plan: Plan, context: DownloadContext): Promise<Outcome> {
  const { workspace } = context;
  const outcome = await (plan.isBasket ? saveBasket : saveOne)(plan, context).catch((error) => {
    throw error instanceof Cancelled ? new Cancelled(message('download-stopped')) : error;
  });
  await clearSpools(workspace, plan.name);
  if (outcome.dataset !== plan.base) await thinAfter(workspace, outcome.dataset);
  return outcome;
}
