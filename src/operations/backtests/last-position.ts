// The position that a model wants now.
import { message } from '../../contract/messages';
import { formatTime, SECOND } from '../../contract/time';
import { isDaily, tradingDate } from '../../contract/trading-dates';
import { warningsOn } from '../../simulation/backtest';
import { versionsOf } from '../../simulation/dataset-versions';
import { continuesOriginal } from '../../simulation/same-prices';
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

export const lastPosition: Handler<'lastPosition'> = async (input, context) => {
  const signals = await loadSignals(await sourceOnNewest(context.workspace, input.model, input.dataset), context);
  const { positions, stops } = await releaseSignals(context.workspace, signals);
  const { dataset } = signals.source;
  const times = signals.market.bars.time;
  const last = times.length - 1;
  const first = positions.findLastIndex((earlier) => earlier !== positions[last]) + 1;
  const [time, since] = [formatTime(times[last]), formatTime(times[first])];
  return {
    dataset: dataset.name,
    time,
    age: Math.round(Date.now() / 1000 - (times[last] + (dataset.interval ?? 0)) / SECOND),
    position: positions[last],
    weight: weightsOf(signals.market, signals.source.accounting, positions)?.[last],
    since,
    ...(stops && {
      stop: orNull(stops.stop[last]),
      target: orNull(stops.target[last]),
      stoppedBy: stops.stoppedBy[last],
    }),
    ...(isDaily(dataset) && { dates: { time: tradingDate(dataset, time), since: tradingDate(dataset, since) } }),
    warnings: warningsOn(signals, [{ start: last, end: last + 1 }]),
  };
};
