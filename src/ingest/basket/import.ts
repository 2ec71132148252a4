// A basket from files. Each member is read, checked and described as a dataset of its own would be.
import type { Dataset } from '../../contract/datasets';
import { claimName } from '../../workspace/datasets';
import { datasetOf, type ImportInput, sourceOf } from '../datasets/create';
import { type ImportContext, readSource } from '../datasets/read-source';
import { withColumnFunding } from '../funding/attach';
import { asMember, withBasketDraft } from './draft';
import { findMembers } from './find-members';
import { noteMatches, readInstruments, withRow } from './instruments';

export async function importBasket(input: ImportInput, context: ImportContext): Promise<Dataset> {
  const { workspace, signal } = context;
  await claimName(workspace, input.name, input.force);
  const table = input.instruments ? await readInstruments(workspace, input.instruments) : undefined;
  return withBasketDraft(workspace, async (draft, scratch) => {
    const { members, notes } = await findMembers(input, scratch, context);
    notes.push(
      ...noteMatches(
        table,
        members.map(({ name }) => name),
      ),
    );
    for (const [index, member] of members.entries()) {
      context.report({ stage: 'Reading', fraction: index / members.length });
      await asMember(member.name, async () => {
        const own = { ...input, name: member.name, files: member.sources.map(({ name }) => name), member };
        const read = await readSource(own, { ...context, report() {} });
        await draft.add(
          read.bars,
          withRow(await withColumnFunding(workspace, read.bars, datasetOf(own, read), true), table),
        );
      });
    }
    context.report({ stage: 'Saving', fraction: null });
    return draft.save({ name: input.name, source: sourceOf(input.files), notes }, { force: input.force, signal });
  });
}
