// The symbols in the first files and rows, their rows of the table of instruments, and one of them as it would be read.
import { symbolKey } from '../../contract/baskets';
import type { Dataset, ImportPreview } from '../../contract/datasets';
import { UserError } from '../../contract/errors';
import { INSTRUMENT_PRESETS } from '../../contract/instrument';
import { message } from '../../contract/messages';
import type { Input } from '../../contract/operations';
import { withScratch } from '../../workspace/scratch';
import { previewFiles } from '../datasets/preview';
import { type ImportContext, PLAIN_INSTRUMENT } from '../datasets/read-source';
import { isWarning } from '../shared/stored-notes';
import { findMembers, requestFor } from './find-members';
import { byKey, usualMember, withFirstFlags } from './import';
import { readInstruments, withRow } from './instruments';

export async function previewBasket(
  input: Input<'previewImport'>,
  context: ImportContext,
  base?: Dataset,
): Promise<ImportPreview> {
  const [request, stored, usual] = [
    base ? withFirstFlags(input, base) : input,
    byKey(base?.members),
    base && usualMember(base),
  ];
  const instrument = usual?.instrument ?? (input.instrument ? INSTRUMENT_PRESETS[input.instrument] : PLAIN_INSTRUMENT);
  try {
    const table = await readInstruments(context.workspace, input.instruments);
    return await withScratch(context.workspace, async (scratch) => {
      const { members: found, notes } = await findMembers(request, scratch, context, true);
      const members = found.map(({ name }) => {
        const { class: group, instrument: own = instrument } = stored.get(symbolKey(name)) ?? {};
        return {
          ...withRow({ name, class: group, instrument: own, interval: null }, table),
          isListed: table?.rows.has(symbolKey(name)) ?? true,
        };
      });
      if (table)
        notes.push(
          message('instruments-read', {
            file: table.file,
            count: table.rows.size,
            used: table.used,
            unused: table.unused,
          }),
        );
      const shown = found.find(({ name }) => name === input.shown) ?? found[0];
      const preview = await previewFiles(
        requestFor(request, shown),
        context,
        stored.get(symbolKey(shown.name)) ?? usual,
      );
      return {
        ...preview,
        basket: { members, shown: shown.name, isWide: shown.isWide, notes, warnings: notes.filter(isWarning) },
      };
    });
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return { columns: [], problem: error.reason, read: null };
  }
}
