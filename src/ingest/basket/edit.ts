// An edit of a basket's members. It makes a new version, since the basket's hash covers their terms.
import { isDeepStrictEqual } from 'node:util';
import { memberOf } from '../../contract/baskets';
import { type BasketMember, basketMember, type Dataset } from '../../contract/datasets';
import { UserError } from '../../contract/errors';
import type { Text } from '../../contract/messages';
import { commitDataset } from '../../workspace/datasets';
import type { Store } from '../../workspace/store';
import { adjustmentsOn, prepareEdit } from '../datasets/edit';
import type { Edit } from '../datasets/edit-instrument';
import { describeBasket, extentOf } from './describe';
import { eachMember } from './draft';
import { loadIndex } from './index-bars';
import { isAboutTable, noteMatches, readInstruments, withRow } from './instruments';

/** An edit of all members, as it bears on one. A date settles the jumps of those that have one then. */
function forEvery(basket: Dataset, members: BasketMember[], edit: Edit): (member: BasketMember) => Edit {
  const isDated = edit.dividend?.some((text) => text.includes('='));
  if (edit.split?.length || edit.roll?.length || isDated || edit.funding) throw new UserError('edit-needs-symbol');
  const applies = (when: string, member: BasketMember): boolean =>
    when === 'all' || adjustmentsOn(when, member).length > 0;
  const idle = [...(edit.confirm ?? []), ...(edit.drop ?? [])].find(
    (when) => !members.some((one) => applies(when, one)),
  );
  if (idle) throw new UserError('no-such-adjustment', { name: basket.name, when: idle });
  const isPaidBy =
    ({ columns }: BasketMember) =>
    (column: string) =>
      columns.includes(column) || !members.some((one) => one.columns.includes(column));
  return (member) => ({
    ...edit,
    confirm: edit.confirm?.filter((when) => applies(when, member)),
    drop: edit.drop?.filter((when) => applies(when, member)),
    dividend: edit.dividend?.filter(isPaidBy(member)),
  });
}

/** All that the index is made of. */
const pricesOf = (members: BasketMember[]) =>
  members.map(({ hash, adjustments }) => [hash, adjustments.filter(({ confirmed }) => confirmed)]);

export async function editBasket(workspace: Store, basket: Dataset, edit: Edit, doubts: Text[]): Promise<Dataset> {
  const { name, source, reading, sample, members: before = [] } = basket;
  const removed = (edit.remove ?? []).map((symbol) => memberOf(basket, symbol));
  const kept = before.filter((member) => !removed.includes(member));
  if (kept.length === 0) throw new UserError('basket-left-empty', { name });
  const chosen = edit.symbol === undefined ? undefined : memberOf(basket, edit.symbol);
  const editOf = chosen ? () => edit : forEvery(basket, kept, edit);
  const table = await readInstruments(workspace, edit.instruments);
  const ofTable = noteMatches(
    table,
    kept.map((member) => member.name),
  );

  const members: BasketMember[] = [];
  await eachMember(kept, async (member) => {
    if (member === (chosen ?? member)) {
      const edited = { ...member, ...(await prepareEdit(workspace, member, editOf(member), doubts))(member) };
      member = withRow({ ...edited, class: (edit.class ?? member.class) || undefined }, table);
    }
    // The mark is the whole basket's.
    members.push(
      basketMember.parse({ ...member, simulated: edit.simulated ? edit.simulated === 'yes' : member.simulated }),
    );
  });
  if (JSON.stringify(members) === JSON.stringify(before)) return basket;

  const extent = isDeepStrictEqual(pricesOf(members), pricesOf(before))
    ? basket
    : extentOf(await loadIndex(workspace, members));
  const notes = table ? [...ofTable, ...basket.notes.filter((note) => !isAboutTable(note))] : basket.notes;
  const dataset = describeBasket({ name, source, reading, sample, notes }, members, extent);
  return commitDataset(workspace, { dataset, place: async () => {} }, { over: { dataset: basket } });
}
