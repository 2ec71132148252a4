// A forward test is a folder. Its journal is the record; its snapshot only saves time, and is made again if it is lost.
import { existsSync, statSync } from 'node:fs';
import { readFile, rm, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { z } from 'zod';
import { dataset } from '../contract/datasets';
import { UserError } from '../contract/errors';
import { expectation } from '../contract/expectation';
import { forwardFeed, forwardSource } from '../contract/forward';
import type { ForwardEvent } from '../contract/forward-events';
import { text } from '../contract/messages';
import { foldName } from '../contract/names';
import { isoTime } from '../contract/operation';
import { accounting } from '../contract/results';
import {
  draftIn,
  namesIn,
  refuseNewerFormat,
  remove,
  rename,
  whileHolding,
  whileLocked,
  writeAtomically,
} from './files';
import { hashOf } from './hash';
import { LineLog } from './line-log';
import { encodeModel, MODEL_EXTENSION, type ModelFile, readModelFile } from './model-file';
import { nameToStore, pathOn, type Shelf } from './names';

const FORMAT = 1;
const EXTENSION = '.forward';

/** What lists show, and what the user may change. */
const record = z.object({
  source: forwardSource,
  /** The formula as it is compiled. */
  rule: z.string().optional(),
  dataset: z.object({ name: z.string(), simulated: z.boolean(), interval: z.number() }),
  /** Of the journal's times. */
  dateShift: z.number().optional(),
  /** The clock that its bars are expected on: of a basket, its first member's. */
  instrument: dataset.shape.instrument,
  feed: forwardFeed,
  startedAt: isoTime,
  stoppedAt: isoTime.nullable(),
  /** Who last began or resumed it: see `ownerMark`. */
  owner: z.string(),
  /** The time of the last bar that there was at the start, and when that closed. */
  after: z.number(),
  closedAt: z.number(),
  refitEvery: z.number().nullable(),
  capital: z.number(),
  currency: z.string(),
  expectation: expectation.nullable(),
  /** The last time that its first model learned from. */
  seenUntil: z.number().optional(),
  warnings: z.array(text),
});
export type ForwardRecord = z.infer<typeof record>;

/** The terms that it trades on, as they were at the start. Later edits of the dataset do not reach them. */
const terms = z.object({
  dataset,
  accounting,
  policySettings: z.object({ longOnly: z.boolean(), confidence: z.number() }),
  /** Each instrument's last bars before the start, as a feed gives them. */
  history: z.array(z.array(z.looseObject({ time: z.number() }))),
});
export type StoredTerms = z.infer<typeof terms>;

/** Tells this user's tests from those in a workspace from somebody else, which must not read folders or reach servers unasked. */
export const ownerMark = (startedAt: string): string =>
  hashOf([homedir(), statSync(homedir(), { throwIfNoEntry: false })?.ino, startedAt]).slice(0, 32);

type NotesFile = 'snapshot' | 'status' | 'recipe';

const shelf = (workspace: string): Shelf => ({
  kind: 'forward',
  folder: join(workspace, 'forward'),
  extension: EXTENSION,
});

export const forwardNames = (workspace: string): Promise<string[]> => namesIn(shelf(workspace).folder, EXTENSION);

async function testsOn(workspace: string, dataset: string) {
  const tests = [];
  for (const name of await forwardNames(workspace)) {
    const folder = new ForwardFolder(workspace, name);
    const record = await folder.readRecord().catch(() => null);
    if (record?.dataset.name.normalize() === dataset.normalize()) tests.push({ folder, record });
  }
  return tests;
}

export const isFollowed = async (workspace: string, dataset: string): Promise<boolean> =>
  (await testsOn(workspace, dataset)).some(({ record }) => !record.stoppedAt);

/** A test follows its dataset by name, so a new name is passed on to it. */
export async function renameFollowed(workspace: string, from: string, name: string): Promise<void> {
  for (const { folder } of await testsOn(workspace, from))
    await folder.changeRecord(({ dataset }) => ({ dataset: { ...dataset, name } }));
}

export class ForwardFolder {
  readonly events: LineLog<ForwardEvent>;

  constructor(
    readonly workspace: string,
    readonly name: string,
    readonly path = pathOn(shelf(workspace), name),
  ) {
    this.events = new LineLog(join(path, 'events.jsonl'), name);
  }

  static open(workspace: string, name: string): ForwardFolder {
    const folder = new ForwardFolder(workspace, name);
    if (!existsSync(folder.path)) throw new UserError('not-found', { kind: 'forward', name });
    return folder;
  }

  /** The name that a new test would be stored under, unless it is taken. */
  static claim(workspace: string, wanted: string): string {
    const name = nameToStore([shelf(workspace)], wanted);
    if (existsSync(pathOn(shelf(workspace), name))) throw new UserError('name-taken', { kind: 'forward', name });
    return name;
  }

  /** It is filled out of sight, so that a kill leaves no half of one. */
  static async create(workspace: string, wanted: string, fill: (draft: ForwardFolder) => Promise<void>) {
    const draft = await draftIn(shelf(workspace).folder);
    try {
      await fill(new ForwardFolder(workspace, wanted, draft));
      return await whileLocked(workspace, async () => {
        const folder = new ForwardFolder(workspace, ForwardFolder.claim(workspace, wanted));
        await rename(draft, folder.path);
        return folder;
      });
    } finally {
      await rm(draft, { recursive: true, force: true });
    }
  }

  journal<Entry extends object>(): LineLog<Entry> {
    return new LineLog(join(this.path, 'journal.jsonl'), this.name);
  }

  private async read<Value>(file: string, schema: z.ZodType<Value>): Promise<Value> {
    const path = join(this.path, file);
    try {
      const stored = JSON.parse(await readFile(path, 'utf8'));
      refuseNewerFormat({ kind: 'forward', name: this.name }, stored.format, FORMAT);
      return schema.parse(stored);
    } catch (error) {
      if (!existsSync(this.path)) throw new UserError('not-found', { kind: 'forward', name: this.name });
      throw error instanceof UserError ? error : new UserError('damaged', { kind: 'forward', name: this.name, path });
    }
  }

  private write(file: string, value: object): Promise<void> {
    return writeAtomically(join(this.path, file), JSON.stringify({ format: FORMAT, ...value }));
  }

  readRecord = (): Promise<ForwardRecord> => this.read('test.json', record);
  writeRecord = (value: ForwardRecord): Promise<void> => this.write('test.json', value);
  readTerms = (): Promise<StoredTerms> => this.read('terms.json', terms);
  writeTerms = (value: StoredTerms): Promise<void> => this.write('terms.json', value);

  changeRecord(change: (before: ForwardRecord) => Partial<ForwardRecord>): Promise<void> {
    return whileLocked(this.workspace, async () => {
      const before = await this.readRecord();
      await this.writeRecord({ ...before, ...change(before) });
    });
  }

  /** Working notes, which can be made again. Null if they are missing or damaged. */
  readNotes = <Notes>(file: NotesFile): Promise<Notes | null> =>
    this.read(`${file}.json`, z.custom<Notes>()).catch(() => null);
  writeNotes = (file: NotesFile, notes: object): Promise<void> => this.write(`${file}.json`, notes);

  /** The test keeps its own copy of each, so that nothing done to the workspace's models reaches it. The first is 0. */
  modelPath = (index: number): string => join(this.path, `model-${index}${MODEL_EXTENSION}`);
  readModel = (index: number): Promise<ModelFile> => readModelFile(this.modelPath(index));
  writeModel = (index: number, model: ModelFile): Promise<void> =>
    writeAtomically(this.modelPath(index), encodeModel(model));

  /** A secret, so it has a file of its own that only its owner can read. */
  private get webhookPath(): string {
    return join(this.path, 'webhook');
  }

  get hasWebhook(): boolean {
    return existsSync(this.webhookPath);
  }

  readWebhook = (): Promise<string | null> => readFile(this.webhookPath, 'utf8').catch(() => null);

  writeWebhook(address: string | null): Promise<void> {
    return address === null
      ? remove(this.webhookPath)
      : writeFile(this.webhookPath, address, { mode: 0o600, flush: true });
  }

  /** Keeps other processes from following or deleting it meanwhile. */
  whileOwned<Result>(work: (lost: AbortSignal) => Promise<Result>): Promise<Result> {
    return whileHolding(this.workspace, { kind: 'forward', name: this.name }, foldName(this.name) + EXTENSION, work);
  }

  async delete(): Promise<void> {
    const gone = await draftIn(shelf(this.workspace).folder);
    await rename(this.path, gone);
    await rm(gone, { recursive: true, force: true });
  }
}
