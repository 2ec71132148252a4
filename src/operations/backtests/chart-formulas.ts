// The values of the formulas on a chart. The query process holds them, so that panning works nothing out again.
import type { ChartFormula } from '../../contract/chart';
import { UserError } from '../../contract/errors';
import { scopeOf, settleFormula } from '../../features/formula/compile';
import { formulaValues } from '../../features/formula/values';
import type { BacktestResult } from '../../simulation/backtest';
import { marketKey } from '../../workspace/datasets';
import { LatestCache } from './latest-cache';

const allValues = new LatestCache<Float64Array | null>();

async function valuesOf({ source, market }: BacktestResult, { formula, onPrices }: ChartFormula) {
  // A formula's prices go on from the first bar's level. On the candles they must be at the candles' own.
  const [values] = formulaValues(onPrices ? { ...market, firstFactors: undefined } : market, [
    settleFormula(formula, scopeOf(source.dataset)),
  ]);
  return values;
}

/** A formula that was made for other bars has no values here, and must not cost the chart. */
export function withValues(workspace: string, result: BacktestResult, formulas: ChartFormula[]) {
  const bars = marketKey(result.source.dataset);
  const keys = formulas.map((formula) => JSON.stringify([bars, formula]));
  const ifRefused = (error: unknown) => (error instanceof UserError ? null : Promise.reject(error));
  return Promise.all(
    formulas.map(async (formula, index) => ({
      ...formula,
      values: await allValues.get(keys[index], () => valuesOf(result, formula).catch(ifRefused), keys),
    })),
  );
}
