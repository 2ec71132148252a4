// What has been done to a dataset since a result was made on it.
import { movesBeyond, spanAfterMoves } from '../contract/clock-moves';
import type { Dataset } from '../contract/datasets';
import { formatHours } from '../contract/hours';
import type { Instrument } from '../contract/instrument';
import { message, type Text } from '../contract/messages';
import type { ShownValue } from '../contract/messages/backtests';
import { type AccountConfig, guessedCosts } from '../contract/results';
import { barLabel, dateShiftOf } from '../contract/trading-dates';
import { parseTime } from '../market/clock';
import { describeAdjustment } from '../presentation/datasets';
import type { DatasetVersions } from './dataset-versions';

type Values = Record<string, ShownValue>;
type Money = Pick<Instrument, 'currency' | 'multiplier' | 'lot' | 'daysPerYear' | 'costs'> & { assumed?: string[] };

const clockOf = ({ zone, dayEnd, hours, flatByClose = false, side, funding }: Instrument): Values => ({
  zone,
  dayEnd,
  hours: hours && formatHours(hours),
  flatByClose,
  side,
  funding: funding && `${funding.source} (${funding.id.slice(0, 6)})`,
});

function moneyOf({ currency, multiplier, lot, daysPerYear, costs, assumed = [] }: Money): Values {
  const marked = Object.entries(costs).map(([cost, value]) => [
    `costs.${cost}`,
    value !== undefined && assumed.includes(cost) ? { assumed: value } : value,
  ]);
  return { currency, multiplier, lot, daysPerYear, ...Object.fromEntries(marked) };
}

const differences = (before: Values, after: Values): Text[] =>
  Object.keys({ ...before, ...after })
    .filter((key) => JSON.stringify(before[key]) !== JSON.stringify(after[key]))
    .map((key) => message('value-edited', { key, before: before[key], after: after[key] }));

function marketEdits({ original, current }: DatasetVersions): Text[] {
  const [before, after] = [original, current].map(({ adjustments }) =>
    adjustments
      .filter(({ confirmed, time }) => confirmed && parseTime(time) <= parseTime(original.last.time))
      .map((jump) => describeAdjustment(jump, dateShiftOf(original))),
  );
  const onlyIn = (these: string[], those: string[], added: boolean): Text[] =>
    these
      .filter((one) => !those.includes(one))
      .map((adjustment) => message('adjustment-edited', { adjustment, added }));
  return [
    ...new Map(
      movesBeyond(current, original).map(({ from, to }) => [from + to, message('bars-moved', { from, to })]),
    ).values(),
    ...differences(clockOf(original.instrument), clockOf(current.instrument)),
    ...onlyIn(after, before, true),
    ...onlyIn(before, after, false),
  ];
}

const extentOf = (dataset: Dataset) => ({ bars: dataset.bars, last: barLabel(dataset, dataset.last.time) });

/** For a stored item, which is shown on its original dataset. @param name of a model */
export function changesSince(versions: DatasetVersions, kind: 'model' | 'run' | 'study', name?: string): Text[] {
  const { original, current } = versions;
  const edits = [...marketEdits(versions), ...differences(moneyOf(original.instrument), moneyOf(current.instrument))];
  const { to: ended } = spanAfterMoves({ from: original.first.time, to: original.last.time }, original, current);
  const areNewer = parseTime(current.last.time) > parseTime(ended);
  const bars =
    current.hash === original.hash ? undefined : { original: extentOf(original), current: extentOf(current), areNewer };
  return edits.length > 0 || bars
    ? [message('dataset-changed', { kind, name, dataset: current.name, edits, bars })]
    : [];
}

/** What differs between a stored result's hours, adjustments and costs, and those of today. */
export function editsSince(versions: DatasetVersions, stored: AccountConfig, now: AccountConfig): Text[] {
  const [before, after] = [stored, now].map((config) => ({
    ...moneyOf({ ...config, assumed: guessedCosts(config) }),
    'spread columns': config.quotes?.columns.join(', ') || undefined,
  }));
  return [...marketEdits(versions), ...differences(before, after)];
}

/** For a model that is run again on its own dataset as that is now. */
export function changesFromStored(versions: DatasetVersions, stored: AccountConfig, now: AccountConfig): Text[] {
  const edits = editsSince(versions, stored, now);
  return edits.length > 0 ? [message('not-as-stored', { dataset: versions.current.name, edits })] : [];
}
