import { basename } from 'node:path';
import { z } from 'zod';
import { type Dataset, datasetOperations } from '../contract/datasets';
import { UserError } from '../contract/errors';
import { importSource } from '../contract/importing';
import type { Text } from '../contract/messages';
import { fitName } from '../contract/names';
import { itemName } from '../contract/operation';
import { basketOfMembers } from '../ingest/basket/derive';
import { editBasket } from '../ingest/basket/edit';
import { importBasket } from '../ingest/basket/import';
import { createDataset } from '../ingest/datasets/create';
import { editDataset, withIsoDates } from '../ingest/datasets/edit';
import type { ImportContext } from '../ingest/datasets/read-source';
import { inspectBars } from '../research/audit/inspect-bars';
import { loadForFormulas } from '../workspace/markets';
import { hashOf } from '../workspace/hash';
import type { InMemory } from '../workspace/store';
import { heldBars, issueBars } from './bars';
import { isPath, jobOptions, monitorOf, pathOf, readOptions, refuseIfStopped, worded } from './calls';
import { sourceOfTable } from './tables';
import type { Bars, BarsSource, LoadOptions } from './types';

const yesOrNo = z
  .boolean()
  .transform((yes) => (yes ? ('yes' as const) : ('no' as const)))
  .optional();

export const EDIT_OPTIONS = datasetOperations.editDataset.input
  .omit({ dataset: true, simulated: true })
  .extend({ flatByClose: yesOrNo, quotes: yesOrNo }).shape;

export const LOAD_OPTIONS = {
  ...importSource.omit({ files: true }).shape,
  ...jobOptions,
  name: itemName.optional(),
  simulated: z.boolean().optional(),
  edit: z.unknown().optional(),
  join: z.record(z.string(), z.unknown()).optional(),
};
type Options = ReturnType<typeof readOptions<typeof LOAD_OPTIONS>>;

/** Takes in bars that were loaded before, under another name. They share their memory. */
function adopt(store: InMemory, name: string, bars: unknown): Dataset {
  const held = heldBars.open(bars);
  for (const [hash, written] of held.store.bars) store.bars.set(hash, written);
  for (const [id, rates] of held.store.funding) store.funding.set(id, rates);
  return { ...held.dataset, name };
}

function nameOfFile(path: string): string {
  const stem = basename(path).replace(/(?:\.[a-z]\w{1,6}){1,2}$/i, '');
  return fitName(itemName.safeParse(stem).success ? stem : (stem.match(/[\p{L}\p{N}]+/gu) ?? []).join('-'));
}

/** A model takes bars of its own name for its own instrument, so tables are told apart by their first bar, which appends keep. */
const nameOfTable = ({ first, members = [] }: Dataset): string =>
  `bars-${parseInt(hashOf([first, members.map((member) => member.first)]).slice(0, 6), 16)}`;

function ofLoadedBars(source: object, { name = 'bars', ...options }: Options, context: ImportContext<InMemory>) {
  const allowed = ['basket', 'instruments', 'edit', 'join', ...Object.keys(jobOptions)];
  const [option] = Object.entries(options).find(([key, value]) => value !== undefined && !allowed.includes(key)) ?? [];
  if (option) throw new UserError('option-not-for-loaded-bars', { option });
  const datasets = Object.entries(source).map(([symbol, bars]) => adopt(context.workspace, symbol, bars));
  return basketOfMembers(datasets, { name, instruments: options.instruments, force: false }, context);
}

async function read(source: unknown, options: Options, context: ImportContext<InMemory>): Promise<Dataset> {
  const named = (dataset: Dataset): Dataset => ({ ...dataset, name: options.name ?? nameOfTable(dataset) });
  const paths = Array.isArray(source) ? source : [source];
  const isFiles = paths.length > 0 && paths.every(isPath);
  if (heldBars.has(source)) throw new UserError('not-a-table', { what: 'bars' });
  if (!isFiles && source?.constructor === Object && Object.values(source).some((one) => heldBars.has(one)))
    return named(await ofLoadedBars(source, options, context));

  if (options.instruments && !options.basket) throw new UserError('instruments-need-basket');
  const tables = isFiles ? undefined : [await sourceOfTable('bars', source, options.name)];
  const files = tables?.map(({ name }) => name) ?? paths.map(pathOf);
  const { name = nameOfFile(files[0]), simulated = false } = options;
  const input = { ...options, files, tables, name, simulated, append: false, sameInstrument: false, force: false };
  const dataset = await (options.basket ? importBasket(input, context, null) : createDataset(input, context));
  return isFiles ? dataset : named(dataset);
}

export const loadBars = worded(async (source: BarsSource, given?: LoadOptions): Promise<Bars> => {
  const options = readOptions(LOAD_OPTIONS, given);
  const edits = [options.edit ?? []].flat().map((edit) => readOptions(EDIT_OPTIONS, edit, 'edit'));
  const store: InMemory = { datasets: new Map(), bars: new Map(), funding: new Map() };
  const context = { ...monitorOf(options), workspace: store, inspect: inspectBars };
  const joined = Object.entries(options.join ?? {}).map(([name, bars]) => adopt(store, name, bars));

  let dataset = await read(source, options, context);
  store.datasets = new Map([[dataset.name, dataset]]);
  const doubts: Text[] = [];
  for (const edit of edits) {
    const change = dataset.members ? editBasket : editDataset;
    dataset = await change(store, dataset, withIsoDates({ ...edit, dataset: dataset.name }), doubts);
  }
  if (joined.some(({ name }) => name === dataset.name))
    throw new UserError('name-taken', { kind: 'dataset', name: dataset.name });
  for (const other of joined) store.datasets.set(other.name, other);
  await refuseIfStopped(context);
  return issueBars({ dataset, store }, await loadForFormulas(store, dataset), doubts);
});
