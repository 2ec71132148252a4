import type { BacktestRequest, ComparedSource, SourceRequest } from '../../src/contract/backtest-request';
import { go } from './place.svelte';

const KEY = 'backtest';

interface Shown extends Omit<BacktestRequest, 'source'> {
  source: SourceRequest | null;
  /** The name of the one range that every part of the screen is on. With none, it is the result. */
  range?: string;
}

/** What the Backtest screen shows. It outlasts a visit to another screen, and a reload of the page. */
export const shown: Shown = $state({
  source: null,
  settings: {},
  compared: [],
  ...JSON.parse(sessionStorage.getItem(KEY) ?? '{}'),
});

$effect.root(() => {
  $effect(() => sessionStorage.setItem(KEY, JSON.stringify(shown)));
});

/** Opens a source with its own costs and sizing, with these sources laid over it. */
export function openBacktest(source: SourceRequest, compared: ComparedSource[] = []): void {
  Object.assign(shown, { source, settings: {}, compared, period: undefined, range: undefined });
  go('Backtest');
}

export const backtestModel = (model: string): void => openBacktest({ kind: 'model', model });
