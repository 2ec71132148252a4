// A basket from files, or more of one. Each member is read, checked and described as a dataset of its own would be.
import { symbolKey } from '../../contract/baskets';
import type { BasketMember, Dataset } from '../../contract/datasets';
import { hasCode, UserError } from '../../contract/errors';
import type { Monitor } from '../../contract/events';
import { type ImportSource, readingFlags } from '../../contract/importing';
import { message, type Message, type Text } from '../../contract/messages';
import { someSymbols } from '../../contract/messages/basket-data';
import { parseTime } from '../../market/clock';
import { damagedCopyPath, type Occupant } from '../../workspace/datasets';
import type { Store } from '../../workspace/store';
import { refuseAppend, withFiles } from '../datasets/append';
import { datasetOf, type ImportInput, sourceOf } from '../datasets/create';
import { type ImportContext, readSource } from '../datasets/read-source';
import { replacementOf } from '../datasets/replace';
import { thinAfter, updateCounter } from '../datasets/updates';
import { withColumnFunding } from '../funding/attach';
import { commonest } from '../shared/statistics';
import { has, sourceAfterAppend, warning } from '../shared/stored-notes';
import { type BasketDraft, eachMember, withBasketDraft } from './draft';
import { findMembers, requestFor } from './find-members';
import { type InstrumentTable, noteMatches, readInstruments, withRow } from './instruments';

export const byKey = (members: BasketMember[] = []) => new Map(members.map((one) => [symbolKey(one.name), one]));
const namesOf = (members: { name: string }[]): string[] => members.map(({ name }) => name);

/** A member's own progress would send the bar back to its start for each. */
const quietly = <Context extends Monitor>(context: Context): Context => ({ ...context, report() {} });

/** @param like whose clock and way of reading it takes */
async function addNew(
  draft: BasketDraft,
  request: ImportInput,
  context: ImportContext<Store>,
  table?: InstrumentTable,
  like?: Dataset,
) {
  const read = await readSource(request, quietly(context), like);
  const details = await withColumnFunding(draft.fundingStore, read.bars, datasetOf(request, read), true);
  await draft.add(read.bars, withRow(details, table));
}

/** What the user settled about each member of a basket that this replaces is kept, as it is for one instrument. */
export async function importBasket(
  input: ImportInput,
  context: ImportContext<Store>,
  occupant: Occupant | null,
): Promise<Dataset> {
  // Only in a workspace can a name have an occupant.
  const replacing = context as ImportContext;
  const { workspace, signal } = context;
  const table = await readInstruments(workspace, input.instruments);
  const earlier = byKey(occupant?.newest.members);
  return withBasketDraft(workspace, async (draft) => {
    const { members, notes } = await findMembers(input, draft.scratch, context);
    const fresh = members.filter(({ name }) => !earlier.has(symbolKey(name)));
    notes.push(...noteMatches(table, namesOf(members), namesOf(fresh)));
    await eachMember(
      members,
      async (member) => {
        const [request, was] = [requestFor(input, member), earlier.get(symbolKey(member.name))];
        if (!was) return addNew(draft, request, context, table);
        earlier.delete(symbolKey(member.name));
        const { bars, details, old, isSame } = await replacementOf(request, quietly(replacing), was, was);
        const funded = await withColumnFunding(draft.scratch, bars, details, !isSame);
        await draft.add(bars, withRow({ ...funded, class: was.class }, table), { dataset: was, bars: old });
      },
      { monitor: context, stage: 'Reading' },
    );
    if (earlier.size > 0) notes.push(warning(message('members-left-out', someSymbols(namesOf([...earlier.values()])))));
    if (occupant?.damaged) {
      const salvaged = { versions: occupant.versions.length, instrument: fresh.length < members.length };
      const copy = damagedCopyPath(replacing.workspace, input.name, occupant.damaged);
      notes.push(warning(message('record-salvaged', { ...salvaged, copy })));
    }
    context.report({ stage: 'Saving', fraction: null });
    const reading = readingFlags.omit({ symbol: true }).parse(input);
    const over = occupant && !occupant.damaged ? { dataset: occupant.versions[0] } : undefined;
    return draft.save(
      { name: input.name, source: sourceOf(input.files), notes, reading },
      { force: input.force, over, signal },
    );
  });
}

/** The flags that a basket's files were first read with, as far as these leave them. */
export function withFirstFlags<Request extends ImportSource>(request: Request, { reading }: Dataset): Request {
  const given = Object.entries(request).filter(([, value]) => value !== undefined);
  return { ...readingFlags.parse(reading ?? {}), ...Object.fromEntries(given) } as Request;
}

/** What a new member starts from: the clock and the assumed costs that most members have. Stated terms are each one's own. */
export function usualMember({ members = [], instrument: { currency } }: Dataset): Dataset {
  const clocks = members.map(({ instrument: { zone, dayEnd, hours } }) => JSON.stringify([zone, dayEnd, hours]));
  const usual = members[clocks.indexOf(commonest(clocks).item ?? '')];
  const { zone, dayEnd, daysPerYear, hours, flatByClose, hasTickVolume, assumed } = usual.instrument;
  const costs = Object.fromEntries((assumed ?? []).map((cost) => [cost, usual.instrument.costs[cost]]));
  const clock = { zone, dayEnd, daysPerYear, hours, flatByClose };
  return { ...usual, instrument: { ...clock, currency, multiplier: 1, hasTickVolume, costs, assumed } };
}

/** The first import's notes stay, and the last append's. */
export function notesAfter(earlier: Text[], latest: Message[]): Text[] {
  const count = earlier.findIndex((note) => has(note, 'members-appended'));
  return [...(count < 0 ? earlier : earlier.slice(0, count)), ...latest];
}

export async function appendToBasket(input: ImportInput, context: ImportContext, base: Dataset): Promise<Dataset> {
  const { workspace, signal } = context;
  if (input.force || input.instrument) throw new UserError('append-with-other-flags');
  refuseAppend(input, base);
  const table = await readInstruments(workspace, input.instruments);
  const [unchanged, updatesAfter] = [byKey(base.members), await updateCounter(workspace, base)];
  return withBasketDraft(workspace, async (draft) => {
    const flagged = { ...withFirstFlags(input, base), simulated: base.simulated };
    const { members, notes } = await findMembers(flagged, draft.scratch, context);
    const added = namesOf(members).filter((name) => !unchanged.has(symbolKey(name)));
    notes.push(...noteMatches(table, [...namesOf([...unchanged.values()]), ...added], added));
    const counts = { bars: 0, extended: 0 };
    await eachMember(
      members,
      async (member) => {
        const was = unchanged.get(symbolKey(member.name));
        if (!was) return addNew(draft, requestFor(flagged, member), context, table, usualMember(base));
        const joined = await withFiles(requestFor(input, member), quietly(context), was).catch((error) => {
          if (!hasCode(error, 'append-nothing-new')) throw error;
        });
        if (!joined) return;
        const { bars, details, old } = joined;
        const funded = withRow(await withColumnFunding(draft.scratch, bars, details), table);
        await draft.add(bars, { ...funded, updates: updatesAfter(was) }, { dataset: was, bars: old });
        unchanged.delete(symbolKey(member.name));
        counts.bars += bars.time.length - was.bars;
        counts.extended++;
      },
      { monitor: context, stage: 'Reading' },
    );
    if (counts.extended + added.length === 0) throw new UserError('basket-nothing-new', { name: base.name });

    const kept = [...unchanged.values()];
    await eachMember(kept, (member) => draft.keep(withRow(member, table)), { monitor: context, stage: 'Saving' });
    notes.unshift(message('members-appended', { ...counts, added: someSymbols(added) }));
    if (counts.extended > 0 && kept.length > 0) notes.push(message('members-not-extended', someSymbols(namesOf(kept))));
    const details = {
      ...{ name: base.name, reading: base.reading, notes: notesAfter(base.notes, notes), updates: updatesAfter(base) },
      source: sourceAfterAppend(base.source, sourceOf(input.files)),
      // New bars may lie anywhere among the old.
      appended: { from: parseTime(base.first.time), to: parseTime(base.last.time) },
    };
    return thinAfter(workspace, await draft.save(details, { over: { dataset: base }, signal }));
  });
}
