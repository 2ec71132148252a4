import { type ChartFormula, chartFormulas } from '../../src/contract/chart';

const KEY = 'indicators';

function stored(): ChartFormula[] {
  try {
    return chartFormulas.parse(JSON.parse(localStorage.getItem(KEY) ?? '[]'));
  } catch {
    return [];
  }
}

let formulas = $state.raw(stored());

/** The formulas that are drawn on every backtest's chart. They outlast the app. */
export const indicators = {
  get all(): ChartFormula[] {
    return formulas;
  },
  set all(next: ChartFormula[]) {
    formulas = next;
    localStorage.setItem(KEY, JSON.stringify(next));
  },
};
