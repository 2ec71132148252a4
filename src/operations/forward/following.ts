// The steps of following a forward test: fetch, decide and journal, refit if that is due, and tell.
import { setImmediate } from 'node:timers/promises';
import { Cancelled, UserError } from '../../contract/errors';
import type { ForwardEvent } from '../../contract/forward-events';
import { joinedName } from '../../contract/joins';
import { message, type Message } from '../../contract/messages';
import { formatTime, SECOND } from '../../contract/time';
import { formatBar } from '../../presentation/times';
import { Follower } from '../../simulation/forward/follower';
import type { JournalEntry, Tallying } from '../../simulation/forward/journal';
import { type NewRows, readNewRows } from '../../simulation/forward/new-rows';
import { datasetToday } from '../../simulation/forward/terms';
import type { ForwardFolder, ForwardRecord } from '../../workspace/forward';
import { asUserError } from '../../workspace/system-errors';
import type { Context } from '../handler';
import { deliver, type News, newsOf, publish } from './events';
import { download, takeFiles, writtenAt } from './feeds';
import { type Standing, standingOf } from './standing';
import { absentMembers, now, rangeInMoney, readStatus, type Status } from './status';

/** A long catch-up is journalled in parts of about this many bars, so that a kill loses little. */
const BARS_AT_ONCE = 1000;

type Problems = Partial<Record<'download' | 'files' | 'deciding', Message>>;

/** Throws on a failure that must end the following. */
function reasonOf(error: unknown): Message {
  const cause = asUserError(error as Error);
  if (cause instanceof UserError && !['cancelled', 'download-stopped', 'lock-lost'].includes(cause.reason.code))
    return cause.reason;
  throw error;
}

/** Only the holder of the test's lock may use one. */
export class Following {
  decided = 0;
  private follower: Follower | null = null;
  private readonly problems: Problems = {};
  private savedStatus: string;

  private constructor(
    readonly folder: ForwardFolder,
    public record: ForwardRecord,
    readonly status: Status,
    private readonly context: Context,
    private readonly onEvent: (event: ForwardEvent) => void,
  ) {
    this.savedStatus = JSON.stringify(status);
  }

  static async open(
    folder: ForwardFolder,
    context: Context,
    onEvent: (event: ForwardEvent) => void,
  ): Promise<Following> {
    return new Following(folder, await folder.readRecord(), await readStatus(folder), context, onEvent);
  }

  get last(): JournalEntry | undefined {
    return this.follower ? this.follower.last : this.folder.journal<JournalEntry>().last;
  }

  get standing(): Standing {
    return standingOf(this.folder, this.record, this.status, this.last);
  }

  /** When the last bar that it has had closed. */
  get closedAt(): number {
    return this.last?.closedAt ?? this.record.closedAt;
  }

  /** What goes wrong in some work, and can be mended, stands as the test's problem until that work goes well. */
  private async attempt(part: keyof Problems, work: () => Promise<Message | undefined> | Promise<void>): Promise<void> {
    const { problems, context, status } = this;
    try {
      problems[part] = (await work()) ?? undefined;
    } catch (error) {
      if (!context.signal.aborted) problems[part] = reasonOf(error);
    }
    status.problem = problems.deciding ?? problems.download ?? problems.files;
  }

  /** Fetches its own bars, after those that its formulas read. Returns how long the source wants to be left alone. */
  async download(): Promise<number> {
    const { record, folder, context } = this;
    await this.attempt('download', async () => {
      const { dataset: frozen } = this.follower?.terms ?? (await folder.readTerms());
      const columns = frozen.joins?.flatMap(({ alias, formulas }) =>
        formulas.map((formula) => joinedName({ dataset: alias, formula })),
      );
      const joins = columns && (await datasetToday(folder.workspace, record.dataset.name, frozen, columns)).joins;
      await download(
        [...(joins ?? []).map(({ name }) => name), ...(record.feed.kind === 'download' ? [record.dataset.name] : [])],
        context,
      );
    });
    return SECOND * ((this.problems.download?.fields as { seconds?: number } | undefined)?.seconds ?? 0);
  }

  async takeFiles(): Promise<void> {
    const { feed, dataset } = this.record;
    if (feed.kind === 'folder')
      await this.attempt('files', () => takeFiles(feed.folder, dataset.name, this.status, this.context));
  }

  /** Decides and journals the rows of its dataset that are new and final. */
  decide(): Promise<void> {
    return this.attempt('deciding', async () => {
      const follower = (this.follower ??= await Follower.open(this.folder, this.record));
      let done;
      while ((done = await this.decideNew(follower)).hasRefitted);
      await follower.saveSnapshot();
      return done.heldBy;
    });
  }

  /** It stops for a refit, after which the rows must be read again. */
  private async decideNew(follower: Follower): Promise<{ hasRefitted: boolean; heldBy?: Message }> {
    const { record, status, folder } = this;
    const { terms, latest, readers, columns, standing } = follower;
    const today = await datasetToday(folder.workspace, record.dataset.name, terms.dataset, columns);
    const reading = {
      terms,
      latest,
      readers,
      columns,
      absent: status.absent ?? [],
      after: standing.after,
      now: now(),
      writtenAt: writtenAt(status, today),
      wait: status.wait,
    };
    const rows = await readNewRows(folder.workspace, today, reading);
    [status.awaited, status.wait] = [rows.awaited, rows.wait];

    const refitAt = standing.refitAfter + (record.refitEvery ?? Infinity);
    const due = standing.after >= refitAt ? 0 : rows.times.findIndex((time) => time >= refitAt) + 1 || Infinity;
    const count = Math.min(due, rows.times.length);
    if (count > 0) status.revised += rows.revised;
    await this.decideRows(follower, rows, count);
    if (count > 0) status.absent = absentMembers(record, terms, follower.latest, standing.after);
    if (due === Infinity) return { hasRefitted: false, heldBy: rows.heldBy };

    // Training takes a while, and the user must not wait for it to hear of a decision.
    if (count === rows.times.length) await this.report();
    await this.refit(follower);
    return { hasRefitted: true };
  }

  private async decideRows(follower: Follower, { times, rowAt, hasLaterBar }: NewRows, count: number): Promise<void> {
    const { record, context } = this;
    const { expectation, capital } = record;
    const tallying: Tallying = {
      capital,
      fillsAtNextClose: follower.terms.accounting.portfolio?.fillsAtNextClose ?? false,
      rangeAfter: (bars) => expectation && rangeInMoney(expectation, capital, bars),
    };
    const atOnce = Math.ceil(BARS_AT_ONCE / follower.latest.length);
    for (let first = 0; first < count; first += atOnce) {
      if (first > 0) {
        context.report({ stage: 'Catching up', fraction: first / count });
        await follower.saveSnapshot();
        await setImmediate();
      }
      if (context.signal.aborted) throw new Cancelled();
      const rows = Array.from({ length: Math.min(atOnce, count - first) }, (_, index) => {
        const row = rowAt(first + index);
        const isFollowed = first + index < times.length - 1 || hasLaterBar;
        return { ...row, late: isFollowed || row.isOverdueAt(now()) };
      });
      this.follower = null;
      follower.decide(rows, tallying, now);
      this.follower = follower;
      this.decided += rows.length;
    }
  }

  private async refit(follower: Follower): Promise<void> {
    const { folder, record, status, context } = this;
    try {
      await (await import('./refits')).refitFollower(folder, record, follower, context);
      status.refitFailure = undefined;
    } catch (error) {
      status.refitFailure = message('forward-refit-failed', { cause: reasonOf(error) });
      follower.skipRefit();
    }
    const until = formatBar(formatTime(follower.standing.after), record.dateShift);
    this.publish([{ type: 'refit', text: status.refitFailure ?? message('forward-refitted', { until }) }]);
  }

  private publish(news: News[]): void {
    publish(this.folder, news).forEach(this.onEvent);
  }

  /** Tells what has changed, which may be only that time has passed. @param sends whether to try the webhook too */
  async report(sends = true): Promise<void> {
    this.publish(newsOf(this.record, this.status, this.last));
    await this.saveStatus();
    if (sends) await deliver(this.folder, this.status, this.context.signal);
    await this.saveStatus();
  }

  private async saveStatus(): Promise<void> {
    const status = JSON.stringify(this.status);
    if (status !== this.savedStatus) await this.folder.writeNotes('status', this.status);
    this.savedStatus = status;
  }

  async close(): Promise<void> {
    await this.follower?.saveSnapshot(true);
  }
}
