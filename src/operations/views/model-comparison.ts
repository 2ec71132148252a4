// What differs between models, and why their results may not be like for like.
import { isDeepStrictEqual } from 'node:util';
import { message, type Text } from '../../contract/messages';
import { type Model, refitWarnings } from '../../contract/models';
import type { Result } from '../../contract/operations';
import { exact } from '../../presentation/format';

const asText = (value: unknown): string => (typeof value === 'number' ? exact(value) : String(value ?? 'none'));

export function differencesOf(models: Model[]): Result<'compareModels'>['differences'] {
  const recipes = models.map(({ preset, dataset, settings }): Record<string, unknown> => ({
    preset,
    dataset: dataset.name,
    ...settings,
  }));
  return [...new Set(recipes.flatMap(Object.keys))]
    .map((key) => ({ key, values: recipes.map((recipe) => (key in recipe ? asText(recipe[key]) : null)) }))
    .filter(({ values }) => new Set(values).size > 1);
}

/** The first release stored no drawdown in money, which tells its figures from later ones. */
export function olderRatios(models: Model[]): Text[] {
  const older = models.filter(({ metrics }) => metrics.train.maxDrawdownMoney === null).map(({ name }) => name);
  return older.length > 0 ? [message('older-ratios', { models: older })] : [];
}

function testedBars({ dataset, ranges, refitted }: Model): unknown[] {
  const range = refitted?.record.evidence.range ?? ranges.test;
  return [(refitted?.record.dataset ?? dataset).hash, range?.start, range?.end];
}

export function comparisonWarnings(models: Model[]): Text[] {
  const differ = (part: (model: Model) => unknown): boolean =>
    models.some((model) => !isDeepStrictEqual(part(model), part(models[0])));
  return [
    differ(testedBars) && message('tested-on-other-bars'),
    differ((model) => ({ ...(model.refitted?.record ?? model).accounting, assumed: [], stated: undefined })) &&
      message('tested-on-other-costs'),
    ...models.flatMap((model) =>
      refitWarnings(model).map((warning) => message('of-compared', { name: model.name, warning })),
    ),
    ...olderRatios(models),
    message('selection-bias'),
  ].filter((warning) => warning !== false);
}
