// Baskets that are made of what the workspace holds: of datasets, or of another basket's longer bars.
import { symbolKey } from '../../contract/baskets';
import { type BasketMember, basketMember, type Dataset } from '../../contract/datasets';
import { UserError } from '../../contract/errors';
import { message } from '../../contract/messages';
import type { Input } from '../../contract/operations';
import { readDataset } from '../../workspace/datasets';
import { resamplingKey } from '../../workspace/resampled';
import type { Store } from '../../workspace/store';
import type { ImportContext } from '../datasets/read-source';
import { longerInterval, resampled, type Resampling } from '../datasets/resample';
import { fileNames } from '../shared/quality-report';
import { eachMember, withBasketDraft } from './draft';
import { noteMatches, readInstruments, withRow } from './instruments';
import { refuseTooLarge } from './limits';

/** A dataset's name is its symbol. The basket shares its bars, and nothing that is done to it later. */
function membersOf(dataset: Dataset): BasketMember[] {
  const { name, members } = dataset;
  if (!basketMember.shape.name.safeParse(name).success)
    throw new UserError('bad-symbol', { file: `"${name}"`, symbol: name });
  return members ?? [{ ...dataset, sample: undefined, earlierTerms: undefined, resampledFrom: undefined }];
}

export async function basketOfDatasets(request: Input<'makeBasket'>, context: ImportContext): Promise<Dataset> {
  const datasets = [];
  for (const name of request.datasets) datasets.push(await readDataset(context.workspace, name));
  return basketOfMembers(datasets, request, context);
}

export async function basketOfMembers(
  datasets: Dataset[],
  { name, instruments, force }: Omit<Input<'makeBasket'>, 'datasets'>,
  context: ImportContext<Store>,
): Promise<Dataset> {
  const { workspace, signal } = context;
  const members = datasets.flatMap(membersOf);
  const keys = members.map((member) => symbolKey(member.name));
  const twice = members.find((_, index) => keys.indexOf(keys[index]) < index);
  if (twice) throw new UserError('member-twice', { symbol: twice.name });
  refuseTooLarge({ members: members.length, bars: members.reduce((sum, { bars }) => sum + bars, 0) });
  const table = await readInstruments(workspace, instruments);
  const notes = noteMatches(
    table,
    members.map((member) => member.name),
  );
  return withBasketDraft(workspace, async (draft) => {
    await eachMember(members, (member) => draft.keep(withRow(member, table)), { monitor: context, stage: 'Reading' });
    return draft.save(
      { name, source: message('source-datasets', { names: fileNames(datasets.map((one) => one.name)) }), notes },
      { force, signal },
    );
  });
}

export async function resampleBasket(source: Dataset, request: Resampling, context: ImportContext): Promise<Dataset> {
  const interval = longerInterval(source, request.interval);
  return withBasketDraft(context.workspace, async (draft) => {
    await eachMember(
      source.members ?? [],
      async (member) => {
        const { bars, details } = await resampled(
          member,
          { ...request, name: member.name },
          { ...context, report() {} },
        );
        await draft.add(bars, details);
      },
      { monitor: context, stage: 'Resampling' },
    );
    const details = {
      name: request.name,
      source: message('source-resampled', { name: source.name, interval: source.interval }),
      resampledFrom: resamplingKey(source, interval),
    };
    return draft.save(details, { force: request.force, signal: context.signal });
  });
}
