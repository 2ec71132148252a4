// What a scan found must not be tested on the bars that it was found on.
import { catalogue } from '../../agents/registry';
import type { Dataset } from '../../contract/datasets';
import { UserError } from '../../contract/errors';
import { itemsOf } from '../../contract/setting-fields';
import { formatTime } from '../../contract/time';
import { barLabel } from '../../contract/trading-dates';
import { featureNames, formulaOfFeature } from '../../features/catalogue';
import { scopeOf } from '../../features/formula/compile';
import { parseTime } from '../../market/clock';
import type { Plan } from '../../training/plan';
import { asInput, scannedFor } from '../../workspace/scanned-rules';
import type { Store } from '../../workspace/store';

/** The inputs that were named one by one. A whole set, or a preset's own list, was picked by no scan. */
export function pickedInputs({ preset, settings, sources }: Plan, dataset: Dataset): string[] {
  if (sources.features !== 'given') return [];
  const [items, usual] = [settings.features, String(catalogue.presetValue(preset, 'features'))].map(itemsOf);
  const added = usual.every((item) => items.includes(item)) ? items.filter((item) => !usual.includes(item)) : items;
  return added.flatMap((item) => {
    const names = item === 'columns' ? [] : featureNames(item, dataset.columns, scopeOf(dataset));
    return names.length === 1 ? [item, formulaOfFeature(names[0])] : [];
  });
}

/** @param begins the time of the first bar that would count as unseen */
export async function refuseScanned(
  workspace: Store,
  dataset: Dataset,
  formulas: string[],
  begins: number,
  setting: 'testFrom' | 'split',
): Promise<void> {
  let latest: { formula: string; to: number } | undefined;
  for (const formula of new Set(formulas)) {
    for (const logged of [formula, asInput(formula)]) {
      const span = await scannedFor(workspace, dataset, logged);
      if (span && parseTime(span.to) > (latest?.to ?? begins)) latest = { formula, to: parseTime(span.to) };
    }
  }
  if (!latest) return;
  const [until, from] = [latest.to, begins].map((time) => barLabel(dataset, formatTime(time)));
  throw new UserError('picked-on-test-bars', { formula: latest.formula, until, begins: from, setting });
}
