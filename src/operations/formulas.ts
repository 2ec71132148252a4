import { datasetWarnings } from '../contract/dataset-warnings';
import { type Dataset, symbolsOf } from '../contract/datasets';
import { hasCode } from '../contract/errors';
import type { formulaOperations } from '../contract/formulas';
import type { Fields, Message } from '../contract/messages';
import type { Input, Result } from '../contract/operations';
import { featureNames } from '../features/catalogue';
import { withCrossSections } from '../features/cross-sections';
import { compileFormula, scopeOf, settleFormula } from '../features/formula/compile';
import { termsOf } from '../features/formula/terms';
import { formulaValues, formulaWarnings, valuesByMember } from '../features/formula/values';
import { rawFeatures } from '../features/table';
import type { Market } from '../market/bars';
import { longColumns } from '../market/long-format';
import { listDatasets, readDataset } from '../workspace/datasets';
import { loadForFormulas, marketKey } from '../workspace/markets';
import { joinsKey, readWithJoins } from '../workspace/joins';
import { LatestCache } from './backtests/latest-cache';
import type { Handlers } from './handler';

/** A form asks for the plot of each of its inputs at once, and again as one is typed. */
const plotted = new LatestCache<Market>();

const NO_VALUES = { time: new Float64Array(0), values: new Float64Array(0), warmUp: null };

function mistakeOf(error: unknown, formula: string): Result<'checkFormula'>['mistake'] {
  if (hasCode(error, 'feature-not-in-dataset')) {
    const { nearest } = error.reason.fields as Fields['feature-not-in-dataset'];
    return { message: error.reason, position: 0, length: formula.length, nearest };
  }
  if (!hasCode(error, 'bad-formula')) throw error;
  const { formula: read, mistake, position, length, nearest } = error.reason.fields as Fields['bad-formula'];
  // An item of a list is read without the spaces around it.
  return { message: mistake as Message, position: Math.max(0, formula.indexOf(read)) + position, length, nearest };
}

/** The bars that a formula is plotted on. Of a basket, those of its longest member. */
function plottedBars(market: Market, formula: string): Market {
  const members = withCrossSections(market, [formula]).basket?.members ?? [];
  return members.toSorted((a, b) => b.slots.length - a.slots.length).at(0)?.market ?? market;
}

/** Checks it at once, and gives the means to work it out. A set such as `ohlcv` shows its first input. */
function evaluatorOf(
  { formula, as }: Input<'checkFormula'>,
  dataset: Dataset,
): { name: string; evaluate(market: Market): Iterable<Float64Array> } {
  const scope = scopeOf(dataset);
  if (as === 'formula' || formula.trim() === '') {
    const settled = settleFormula(formula, scope);
    return { name: settled, evaluate: (market) => formulaValues(market, [settled]) };
  }
  const [first] = featureNames(formula, dataset.columns, scope);
  return { name: first, evaluate: (market) => rawFeatures(market, [first]) };
}

export const handlers: Handlers<typeof formulaOperations> = {
  async formula({ dataset: name, formulas }, { workspace }) {
    const dataset = await readWithJoins(workspace, name, formulas);
    const settled = formulas.map((formula) => settleFormula(formula, scopeOf(dataset)));
    const market = await loadForFormulas(workspace, dataset);
    const { columns, ...labels } = longColumns(withCrossSections(market, settled), symbolsOf(dataset), (own) =>
      formulaValues(own, settled),
    );
    const warnings = settled.flatMap((one, index) =>
      formulaWarnings(market, one, market.basket ? valuesByMember(market, one) : columns[index]),
    );
    // The level of price is the same matter for all of them.
    const level = warnings.find(({ code }) => code === 'formula-uses-level');
    return {
      ...labels,
      columns: columns.map((values, index) => ({ name: formulas[index], values })),
      warnings: [
        ...datasetWarnings(
          dataset,
          settled.flatMap((one) => compileFormula(one).columns),
        ),
        ...warnings.filter((one) => one.code !== level?.code || one === level),
      ],
    };
  },

  async checkFormula(input, { workspace }) {
    try {
      const dataset = await readWithJoins(workspace, input.dataset, [input.formula]);
      const { name, evaluate } = evaluatorOf(input, dataset);
      if (input.points === 0) return { mistake: null, ...NO_VALUES };
      const key = JSON.stringify([marketKey(dataset), dataset.instrument, dataset.reading, joinsKey(dataset)]);
      const market = plottedBars(await plotted.get(key, () => loadForFormulas(workspace, dataset)), name);
      const [values] = evaluate(market);
      const count = Math.min(input.points, values.length);
      const sampled = (column: Float64Array): Float64Array =>
        Float64Array.from(
          { length: count },
          (_, point) => column[Math.round((point * (values.length - 1)) / Math.max(1, count - 1))],
        );
      const ready = values.findIndex(Number.isFinite);
      return {
        mistake: null,
        time: sampled(market.bars.time),
        values: sampled(values),
        warmUp: ready < 0 ? null : ready,
      };
    } catch (error) {
      return { mistake: mistakeOf(error, input.formula), ...NO_VALUES };
    }
  },

  async listFormulaTerms({ dataset: name }, { workspace }) {
    if (name === undefined) return termsOf([], []);
    const [dataset, { datasets }] = await Promise.all([readDataset(workspace, name), listDatasets(workspace)]);
    return termsOf(
      dataset.columns,
      datasets.flatMap((other) => (other.members || other.name === dataset.name ? [] : [other.name])),
      dataset.members !== undefined,
    );
  },
};
