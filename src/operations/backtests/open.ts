// The backtest that the window has open. The query process holds it between questions.
import type { BacktestRequest, FollowUp } from '../../contract/backtest-request';
import { UserError } from '../../contract/errors';
import type { Market } from '../../market/bars';
import { runBacktest } from '../../simulation/backtest';
import type { Signals, SignalSeries, SignalSource } from '../../simulation/signals';
import { loadMarket, marketKey } from '../../workspace/markets';
import { hashOf } from '../../workspace/hash';
import { joinsKey } from '../../workspace/joins';
import { type BacktestView, memberView, viewOf } from '../views/backtest-view';
import { LatestCache } from './latest-cache';
import { openBeside, openSource } from './sources';

// Held apart, so that other costs need only new ledgers.
const markets = new LatestCache<Market>();
const allSeries = new LatestCache<SignalSeries>();
const views = new LatestCache<BacktestView>();
/** The latest member of a portfolio. The window asks about both, and has one version for the two. */
const memberViews = new WeakMap<BacktestView, { symbol: string; view: BacktestView }>();

/** The request's source, and then each compared one on the same bars. */
export async function openSources(workspace: string, request: BacktestRequest): Promise<SignalSource[]> {
  const source = await openSource(workspace, request.source, request.settings);
  return [source, ...(await Promise.all(request.compared.map((other) => openBeside(workspace, source, other))))];
}

export async function loadAllSignals(workspace: string, sources: SignalSource[]): Promise<Signals[]> {
  // They have the same bars, but may join others to them.
  const marketKeys = sources.map(({ dataset }) =>
    JSON.stringify([marketKey(dataset), dataset.instrument, joinsKey(dataset)]),
  );
  const keys = sources.map(({ key }) => key);
  const signals = sources.map(async (source, index) => {
    const market = await markets.get(marketKeys[index], () => loadMarket(workspace, source.dataset), marketKeys);
    return { source, market, series: await allSeries.get(source.key, () => source.signalsOn(market, workspace), keys) };
  });
  return Promise.all(signals);
}

async function openWhole(workspace: string, request: BacktestRequest): Promise<BacktestView> {
  const { period } = request;
  const sources = await openSources(workspace, request);
  // A source's key stands for its segments.
  const version = hashOf(sources.map((source) => ({ ...source, segments: undefined, period })));
  return views.get(version, async () => {
    const [signals, ...compared] = await loadAllSignals(workspace, sources);
    return viewOf(runBacktest(signals, { compared, period }), version);
  });
}

function narrowed(whole: BacktestView, symbol?: string): BacktestView {
  if (symbol === undefined) return whole;
  const known = memberViews.get(whole);
  const view = known?.symbol === symbol ? known.view : memberView(whole, symbol);
  memberViews.set(whole, { symbol, view });
  return view;
}

export const openBacktest = async (workspace: string, request: BacktestRequest): Promise<BacktestView> =>
  narrowed(await openWhole(workspace, request), request.member);

/** The backtest that `inspect` answered for, and the zone that it is read in. */
export async function reopenBacktest(workspace: string, request: FollowUp): Promise<BacktestView & { zone: string }> {
  const view = await (views.find(request.version) ?? openWhole(workspace, request));
  if (view.inspection.version !== request.version) throw new UserError('backtest-changed');
  return { ...narrowed(view, request.member), zone: view.inspection.fixedZone ?? request.zone };
}
