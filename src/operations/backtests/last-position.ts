// The position that a model wants now.
import { symbolsOf } from '../../contract/datasets';
import { message } from '../../contract/messages';
import { formatTime, SECOND } from '../../contract/time';
import { isDaily, tradingDate } from '../../contract/trading-dates';
import { widthOf } from '../../market/basket';
import { listedCells } from '../../market/long-format';
import { warningsOn } from '../../simulation/backtest';
import { versionsOf } from '../../simulation/dataset-versions';
import { continuesOriginal } from '../../simulation/same-prices';
import { type Signals, weightWarnings } from '../../simulation/signals';
import { modelSource } from '../../simulation/sources/model';
import { openStrategy } from '../../simulation/strategy';
import { weightsOf } from '../../trading/weights';
import { readModel } from '../../workspace/models';
import type { Handler } from '../handler';
import { loadSignals, releaseSignals } from './sources';

/** On the newest version of its own dataset. If other prices have taken that name, on the bars that it trained on. */
async function sourceOnNewest(workspace: string, model: string, named?: string) {
  const versions = named === undefined ? await versionsOf(workspace, (await readModel(workspace, model)).info) : null;
  const isReplaced = versions && !(await continuesOriginal(workspace, versions));
  const dataset = isReplaced ? undefined : (named ?? versions?.current.name);
  const strategy = await openStrategy(workspace, { model, dataset });
  const { info } = strategy.model;
  const warnings = isReplaced ? [message('bars-do-not-continue', { dataset: versions.current.name })] : info.warnings;
  return modelSource({ ...info, warnings }, strategy);
}

const orNull = (level: number): number | null => (Number.isNaN(level) ? null : level);

/** What a basket wants at a row, member by member and in all. */
function holdingsAt({ source, market }: Signals, positions: ArrayLike<number>, weights: Float64Array, row: number) {
  const symbols = symbolsOf(source.dataset);
  const members = Array.from(listedCells(market, { start: row, end: row + 1 }), (cell) => ({
    symbol: symbols[cell % symbols.length],
    position: positions[cell],
    weight: weights[cell],
  })).sort((a, b) => Math.abs(b.weight) - Math.abs(a.weight));
  const net = members.reduce((sum, { weight }) => sum + weight, 0);
  return { position: net, weight: net, members };
}

export const lastPosition: Handler<'lastPosition'> = async (input, context) => {
  const signals = await loadSignals(await sourceOnNewest(context.workspace, input.model, input.dataset), context);
  const { positions, stops } = await releaseSignals(context.workspace, signals);
  const { dataset } = signals.source;
  const times = signals.market.bars.time;
  const last = times.length - 1;
  const weights = weightsOf(signals.market, signals.source.accounting, positions);
  const width = widthOf(signals.market);
  // A fractional position is resized at nearly every bar, so only its side can have lasted.
  const sideAt = (cell: number): number => Math.sign(positions[cell]);
  const changed = positions.findLastIndex((_, cell) => sideAt(cell) !== sideAt(last * width + (cell % width)));
  const first = Math.floor(changed / width) + 1;
  const [time, since] = [formatTime(times[last]), formatTime(times[first])];
  return {
    dataset: dataset.name,
    time,
    age: Math.round(Date.now() / 1000 - (times[last] + (dataset.interval ?? 0)) / SECOND),
    ...(dataset.members && weights
      ? holdingsAt(signals, positions, weights, last)
      : { position: positions[last], weight: weights?.[last] }),
    since,
    ...(stops && {
      stop: orNull(stops.stop[last]),
      target: orNull(stops.target[last]),
      stoppedBy: stops.stoppedBy[last],
    }),
    ...(isDaily(dataset) && { dates: { time: tradingDate(dataset, time), since: tradingDate(dataset, since) } }),
    warnings: [...warningsOn(signals, [{ start: last, end: last + 1 }]), ...weightWarnings(signals.source)],
  };
};
