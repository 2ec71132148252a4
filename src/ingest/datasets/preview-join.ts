// What an append would do, worked out from the whole of its files. Nothing is saved.
import { symbolKey } from '../../contract/baskets';
import type { Dataset, JoinPreview } from '../../contract/datasets';
import { Cancelled, UserError } from '../../contract/errors';
import type { Input } from '../../contract/operations';
import { dateShiftOf } from '../../contract/trading-dates';
import { barAt } from '../../market/bars';
import { firstRowFrom } from '../../market/ranges';
import { withScratch } from '../../workspace/scratch';
import { findMembers, requestFor } from '../basket/find-members';
import { byKey, withFirstFlags } from '../basket/import';
import { isWarning } from '../shared/stored-notes';
import { withFiles } from './append';
import type { ImportInput } from './create';
import type { ImportContext } from './read-source';

const ROWS_EACH_SIDE = 3;

async function joinOf(input: ImportInput, context: ImportContext, base: Dataset): Promise<JoinPreview['join']> {
  const { bars, old, ofJoin, isNew } = await withFiles(input, context, base);
  const count = bars.time.length;
  // Where new bars follow the last, that is the join. Otherwise it is the first place where old and new meet.
  const afterLast = firstRowFrom(bars.time, old.time[old.time.length - 1] + 1);
  const meeting = afterLast < count ? afterLast : bars.time.findIndex((_, row) => isNew(row) !== isNew(0));
  const seam = meeting < 0 ? count : meeting;
  const [start, end] = [Math.max(0, seam - ROWS_EACH_SIDE), Math.min(count, seam + ROWS_EACH_SIDE)];
  const rows = Array.from({ length: end - start }, (_, at) => ({
    ...barAt(bars, start + at),
    isNew: isNew(start + at),
  }));
  return { rows, dateShift: dateShiftOf(base), notes: ofJoin, warnings: ofJoin.filter(isWarning) };
}

/** Of a basket, the member `shown` is joined. One that the basket lacks has no join. */
export async function previewJoin(
  { shown, ...source }: Input<'previewJoin'>,
  context: ImportContext,
  base: Dataset,
): Promise<JoinPreview> {
  const input = { ...source, append: true, simulated: false, force: false };
  async function ofMember(scratch: string): Promise<JoinPreview['join']> {
    const { members } = await findMembers(withFirstFlags(input, base), scratch, context);
    const member = members.find(({ name }) => name === shown) ?? members[0];
    const stored = byKey(base.members).get(symbolKey(member.name));
    return stored ? joinOf(requestFor(input, member), context, stored) : null;
  }
  try {
    const join = await (base.members ? withScratch(context.workspace, ofMember) : joinOf(input, context, base));
    return { join, problem: null };
  } catch (error) {
    if (!(error instanceof UserError) || error instanceof Cancelled) throw error;
    return { join: null, problem: error.reason };
  }
}
