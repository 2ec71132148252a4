// The scan or the test of power that the Data screen shows, and the ways on from a finding.
import type { BacktestRequest } from '../../src/contract/backtest-request';
import type { Request } from '../../src/contract/operations';
import { openBacktest, shown } from './backtest.svelte';
import { go } from './place.svelte';

export type Examined = { view: 'scan'; request: Request<'scan'> } | { view: 'power'; request: Request<'power'> };

const KEY = 'examined';

class Examination {
  /** Null while the Data screen shows its list. It outlasts a visit to another screen, and a reload of the page. */
  current = $state.raw<Examined | null>(JSON.parse(sessionStorage.getItem(KEY) ?? 'null'));

  open(examined: Examined | null): void {
    this.set(examined);
    go('Data');
  }

  set(examined: Examined | null): void {
    this.current = examined;
    sessionStorage.setItem(KEY, JSON.stringify(examined));
  }
}

export const examination = new Examination();

/** Goes to a dataset on Data, where a scan that was left open would hide it. */
export function showDataset(name: string): void {
  examination.set(null);
  go('Data', { described: name });
}

/** @param settings the costs and sizing that the rule was scanned with */
export function backtestRule(
  dataset: string,
  rule: string,
  settings: Record<string, unknown>,
  period?: BacktestRequest['period'],
): void {
  openBacktest({ kind: 'rule', rule, dataset });
  Object.assign(shown, { settings, period });
}
