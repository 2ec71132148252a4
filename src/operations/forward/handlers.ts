import { UserError } from '../../contract/errors';
import type { forwardOperations } from '../../contract/forward';
import type { ForwardEvent } from '../../contract/forward-events';
import { message } from '../../contract/messages';
import { formatTime } from '../../contract/time';
import { openEach, writeAtomically } from '../../workspace/files';
import { ForwardFolder, forwardNames, ownerMark } from '../../workspace/forward';
import type { Context, Handlers } from '../handler';
import { checkedWebhook } from './events';
import type { Following } from './following';
import { problemOf, readStanding } from './standing';
import { now } from './status';
import { chartsOf, journalTable } from './views';

const EVENTS_SHOWN = 50;

/** Takes the test's lock for some work. Its events are reported as progress. The engine is loaded on first use. */
async function whileFollowing<Result>(
  name: string,
  context: Context,
  work: (following: Following, signal: AbortSignal) => Promise<Result>,
  onEvent?: (event: ForwardEvent) => void,
): Promise<Result> {
  const folder = ForwardFolder.open(context.workspace, name);
  const { Following } = await import('./following');
  return folder.whileOwned(async (lost) => {
    const signal = AbortSignal.any([context.signal, lost]);
    const following = await Following.open(folder, { ...context, signal }, (event) => {
      context.report({ stage: 'Following', fraction: null, event });
      onEvent?.(event);
    });
    if (following.record.stoppedAt) throw new UserError('forward-stopped', { name });
    const result = await work(following, signal);
    if (lost.aborted) throw new UserError('lock-lost', { kind: 'forward', name });
    await following.close();
    return result;
  });
}

async function changed(workspace: string, name: string, change: Parameters<ForwardFolder['changeRecord']>[0]) {
  const folder = ForwardFolder.open(workspace, name);
  await folder.changeRecord(change);
  return readStanding(folder);
}

export const handlers: Handlers<typeof forwardOperations> = {
  startForward: async (request, context) =>
    readStanding(await (await import('./start')).startForward(request, context)),

  async stepForward({ name }, context) {
    const events: ForwardEvent[] = [];
    async function step(following: Following) {
      await following.download();
      await following.takeFiles();
      await following.decide();
      await following.report();
      return { ...following.standing, decided: following.decided, events, problem: problemOf(following.status) };
    }
    const { problem, ...done } = await whileFollowing(name, context, step, (event) => events.push(event));
    // A scheduler learns of trouble by the exit code.
    if (typeof problem === 'object' && (done.state === 'held-up' || events.some(({ type }) => type === 'held-up')))
      throw new UserError(problem);
    return done;
  },

  runForward: ({ name }, context) =>
    whileFollowing(name, context, async (following, signal) => {
      await (await import('./run')).keepFollowing(following, signal);
      return { decided: following.decided };
    }),

  forwardJournal: ({ name }, { workspace }) => journalTable(ForwardFolder.open(workspace, name)),

  async exportForwardJournal({ name, file }, context) {
    const { time, symbol, columns } = await journalTable(ForwardFolder.open(context.workspace, name));
    const { columnsTable, csvOf } = await import('../../export/csv');
    await writeAtomically(file, await csvOf(columnsTable(time, symbol, columns), context));
    return { file };
  },

  async showForward({ name }, { workspace }) {
    const folder = ForwardFolder.open(workspace, name);
    const [standing, { accounting }] = [await readStanding(folder), await folder.readTerms()];
    const events: ForwardEvent[] = [];
    for (const event of folder.events.backwards()) if (events.push(event) === EVENTS_SHOWN) break;
    const count = (await forwardNames(workspace)).length;
    if (count > 1) standing.warnings.push(message('forward-one-of-many', { count }));
    return { ...standing, accounting, events };
  },

  async listForward(_, { workspace }) {
    const names = await forwardNames(workspace);
    const { items, unreadable } = await openEach(names, (name) => readStanding(new ForwardFolder(workspace, name)));
    return { tests: items.sort((a, b) => Date.parse(b.startedAt) - Date.parse(a.startedAt)), unreadable };
  },

  forwardCharts: ({ name, symbol }, { workspace }) => chartsOf(ForwardFolder.open(workspace, name), symbol),

  async editForward({ name, refitEvery: given, webhook }, { workspace }) {
    const folder = ForwardFolder.open(workspace, name);
    const address = webhook === 'none' ? null : checkedWebhook(webhook);
    if (given !== undefined) {
      const [{ parseRefitEvery, recipeOf }, record] = [await import('./refits'), await folder.readRecord()];
      const refitEvery = parseRefitEvery(given, record);
      if (refitEvery !== null) await recipeOf(folder, record);
      await folder.changeRecord(() => ({ refitEvery }));
    }
    if (address !== undefined) await folder.writeWebhook(address);
    return readStanding(folder);
  },

  stopForward: ({ name }, { workspace }) =>
    changed(workspace, name, ({ stoppedAt }) => ({ stoppedAt: stoppedAt ?? formatTime(now()) })),

  resumeForward: ({ name }, { workspace }) =>
    changed(workspace, name, ({ startedAt }) => ({ stoppedAt: null, owner: ownerMark(startedAt) })),

  async deleteForward({ name }, { workspace }) {
    const folder = ForwardFolder.open(workspace, name);
    // One that will not open cannot be stopped first.
    const record = await folder.readRecord().catch(() => null);
    if (record && !record.stoppedAt) throw new UserError('forward-not-stopped', { name });
    await folder.whileOwned(() => folder.delete());
    return { deleted: name };
  },
};
