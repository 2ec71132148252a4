// The values of the formulas on a chart. The query process holds them, so that panning works nothing out again.
import type { ChartFormula } from '../../contract/chart';
import type { Dataset } from '../../contract/datasets';
import { UserError } from '../../contract/errors';
import { withCrossSections } from '../../features/cross-sections';
import { scopeOf, settleFormula } from '../../features/formula/compile';
import { formulaValues } from '../../features/formula/values';
import type { BacktestResult } from '../../simulation/backtest';
import { loadMarket, marketKey } from '../../workspace/markets';
import { formulasKey, withJoins } from '../../workspace/joins';
import { LatestCache } from './latest-cache';

const allValues = new LatestCache<Float64Array | null>();

async function valuesOf(
  workspace: string,
  result: BacktestResult,
  dataset: Dataset,
  { formula, onPrices }: ChartFormula,
  member?: number,
) {
  // A basket's own bars are only an index, on which no rule or model is worked out.
  if (dataset.members && member === undefined) return null;
  const whole = dataset === result.source.dataset ? result.market : await loadMarket(workspace, dataset);
  const settled = [settleFormula(formula, scopeOf(dataset))];
  const market = withCrossSections(whole, settled).basket?.members[member ?? 0].market ?? whole;
  // A line on the candles must be at their level, which is adjusted.
  const [values] = onPrices
    ? formulaValues({ ...market, firstFactors: undefined }, settled, 'ownPrice')
    : formulaValues(market, settled);
  return values;
}

/**
 * A formula that was made for other bars has no values here, and must not cost the chart.
 * @param member of a basket, on whose own bars the values are
 */
export async function withValues(workspace: string, result: BacktestResult, formulas: ChartFormula[], member?: number) {
  const bars = marketKey(result.source.dataset);
  const ifRefused = (error: unknown) => (error instanceof UserError ? null : Promise.reject(error));
  const datasets = await Promise.all(
    formulas.map(({ formula }) => withJoins(workspace, result.source.dataset, [formula]).catch(ifRefused)),
  );
  const keys = formulas.map((formula, index) => {
    const dataset = datasets[index];
    return JSON.stringify([bars, member, formula, dataset && formulasKey(dataset, [formula.formula])]);
  });
  return Promise.all(
    formulas.map(async (formula, index) => {
      const dataset = datasets[index];
      const make = async () => dataset && valuesOf(workspace, result, dataset, formula, member).catch(ifRefused);
      return { ...formula, values: await allValues.get(keys[index], make, keys) };
    }),
  );
}
