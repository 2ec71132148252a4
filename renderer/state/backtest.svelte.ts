import type { BacktestRequest, SourceRequest } from '../../src/contract/backtest-request';
import { go } from './place.svelte';

const KEY = 'backtest';

/** What the Backtest screen shows. It outlasts a visit to another screen, and a reload of the page. */
export const shown: Omit<BacktestRequest, 'source'> & { source: SourceRequest | null } = $state({
  source: null,
  settings: {},
  compared: [],
  ...JSON.parse(sessionStorage.getItem(KEY) ?? '{}'),
});

$effect.root(() => {
  $effect(() => sessionStorage.setItem(KEY, JSON.stringify(shown)));
});

/** Opens a source with its own costs and sizing, with these models laid over it. */
export function openBacktest(source: SourceRequest, compared: string[] = []): void {
  Object.assign(shown, { source, settings: {}, compared, period: undefined });
  go('Backtest');
}

export const backtestModel = (model: string): void => openBacktest({ kind: 'model', model });
