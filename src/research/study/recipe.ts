// From a stored study back to a request for it, so that it can be run again with changes.
import { catalogue } from '../../agents/registry';
import type { Study, StudyDesign } from '../../contract/studies';
import type { Resolved } from '../../simulation/resolve';
import type { StoredStudy } from '../../workspace/studies';
import { shapeOf } from './folds';

type Given = Record<string, unknown>;

const unlessDefault = (settings: object): Given =>
  Object.fromEntries(Object.entries(settings).filter(([key, value]) => value !== catalogue.setting(key).default));

export const layoutOf = (design: StudyDesign): Given =>
  unlessDefault({ ...shapeOf(design), seeds: design.seeds.length, seed: design.seeds[0] });

export function givenLayout({ settings, sources }: Resolved): Given {
  const keys = catalogue.keys.filter((key) => key === 'seed' || catalogue.setting(key).group === 'study');
  return Object.fromEntries(keys.filter((key) => sources[key] === 'given').map((key) => [key, settings[key]]));
}

export function accountSettingsOf({ design, criteria }: StoredStudy): Given {
  const given = Object.entries(design.candidates[0].settings).filter(
    ([key]) => catalogue.findSetting(key)?.readBy === 'every-agent' && catalogue.isAccountSetting(key),
  );
  return { ...Object.fromEntries(given), ...unlessDefault(criteria) };
}

/** As `--vary` takes them. */
const written = (values: unknown[]): string =>
  values.some((value) => `${value}`.includes(',')) ? JSON.stringify(values) : values.join();

/** For a study that did not keep it. A search that drew at random then draws among the values that it drew. */
function askedFor(design: StudyDesign): NonNullable<StoredStudy['asked']> {
  const { axes, candidates } = design;
  const values = axes.map((key) => [...new Set(candidates.flatMap(({ varied }) => varied[key] ?? []))]);
  const points = values.reduce((count, { length }) => count * length, 1);
  const isDrawn = !axes.includes('preset') && candidates.length < points;
  return {
    vary: axes.map((key, axis) => `${key}=${written(values[axis])}`),
    layout: { ...layoutOf(design), ...(isDrawn && { samples: candidates.length }) },
  };
}

export function recipeOf({ design, criteria, against = [], asked = askedFor(design) }: StoredStudy): Study['recipe'] {
  const common = design.candidates
    .toReversed()
    .flatMap(({ settings }) => Object.entries(settings))
    .filter(([key]) => !design.axes.includes(key));
  const settings = { ...Object.fromEntries(common), ...asked.layout, ...unlessDefault(criteria) };
  return { preset: design.candidates[0].preset, settings, vary: asked.vary, against };
}
