import { EXPORT_EXTENSIONS, type ExportFormat } from '../../../src/contract/exports';
import { fileNameOf } from '../../../src/presentation/format';
import { EXPORT_LABELS } from '../../../src/presentation/labels';
import { desktop, query } from '../../state/calls';
import { library } from '../../state/library.svelte';
import { go, place } from '../../state/place.svelte';
import { Remote } from '../../state/remote.svelte';

/** What the last action did, in words; null if there is nothing to say. */
export const outcome = new Remote<string | null>();

export const act = (work: () => Promise<string | null>) => outcome.load(() => work().finally(() => library.refresh()));

/** Selects a model that is new to the list, and makes sure that nothing hides it. */
export async function present(model: string): Promise<void> {
  await library.refresh();
  go(place.screen, { listed: model });
}

/** A file that is refused does not keep the others out. */
export const openModelFiles = (files: string[]) =>
  act(async () => {
    const [done, refusals]: string[][] = [[], []];
    let last: string | undefined;
    for (const file of files) {
      try {
        const { name, isNew } = await query('openModelFile', { file });
        done.push(isNew ? `Imported ${name}.` : `${fileNameOf(file)} is here already, as ${name}.`);
        last = name;
      } catch (error) {
        refusals.push((error as Error).message);
      }
    }
    if (last) await present(last);
    if (refusals.length > 0) throw new Error([...refusals, ...done].join(' '));
    return done.join(' ');
  });

const kindOf = (format: ExportFormat) => ({
  name: EXPORT_LABELS[format],
  extensions: [EXPORT_EXTENSIONS[format]],
});

export async function pickModelFiles(): Promise<void> {
  await openModelFiles(
    await desktop('pickFiles', { title: 'Import models', kinds: [kindOf('holdout')], multiple: true }),
  );
}

/** Null if the dialog was dismissed. */
export async function exportModel(model: string, format: ExportFormat) {
  const fileName = `${model}.${EXPORT_EXTENSIONS[format]}`;
  const file = await desktop('pickDestination', { title: 'Export the model', kinds: [kindOf(format)], fileName });
  // The dialog has already asked before replacing a file.
  return file === null ? null : query('exportModel', { model, file, format, force: true });
}
