// Which records of positions are one trial, and which are new ones.
import type { Dataset } from '../contract/datasets';
import type { Criteria } from '../contract/verdict';
import { rulesAt } from '../market/bars';
import { aboveZero } from '../market/below-zero';
import { parseTime } from '../market/clock';
import { firstRowFrom, type Rows } from '../market/ranges';
import { seenRows } from '../simulation/in-sample';
import { isPresetItem, type Provenance } from '../simulation/signals';
import { sizingKey } from '../trading/sizing';
import { allowedTarget } from '../trading/targets';
import { runPortfolio, withGivenWeights } from '../trading/portfolio/ledger';
import { weightsOf } from '../trading/weights';
import { hashOf, sha256 } from '../workspace/hash';
import { loggedSignals, logSignals } from '../workspace/signal-log';
import { countTrials, footprintOf, logTrial, shorterTrials } from '../workspace/trials';
import type { PositionRecord } from './evidence';
import { asOneSeries, gainFromSeen, likeness, SAME, sampleOf } from './same-signals';
import { noteTakingUp } from './taking-up';

/** A record of positions whose result is about to be shown. */
export interface Shown extends PositionRecord, Provenance {
  dataset: Dataset;
  criteria: Criteria;
}

type Positions = Pick<Shown, 'market' | 'accounting' | 'positions'>;

/** The time and the new target of each change, in turn. */
function changesOf({ market, accounting, positions: all }: Positions): Float64Array {
  const [positions, longOnly] = [asOneSeries(market, accounting, all), accounting.longOnly && !market.basket];
  const changes: number[] = [];
  for (let bar = 0, held = 0; bar < positions.length; bar++) {
    const target = Math.fround(allowedTarget(rulesAt(market, bar), longOnly, positions[bar], held));
    if (target !== held) changes.push(market.bars.time[bar], (held = target) + 0);
  }
  return new Float64Array(changes);
}

const keyOfChanges = (changes: Float64Array, sizing: string | undefined): string =>
  sizing && changes.length > 0 ? hashOf([sha256(changes), sizing]) : sha256(changes);

/**
 * Names a record by when its positions change and how they are sized and stopped, so that costs, the range and the file it came from
 * make no difference.
 */
export const keyOf = (record: Positions): string => keyOfChanges(changesOf(record), sizingKey(record.accounting));

/**
 * Notes what a model's signals look like, before they can leave as a file. A basket's file is traded by its weights, whose key is
 * another, so the signals of a study or a rule on a basket are noted too.
 */
export async function noteSignals(workspace: string, record: Positions & Provenance, key?: string): Promise<void> {
  const { market, accounting, positions, seen, inputs, keys = [], lastFold, caveats } = record;
  if (inputs === 'file' || !(seen || market.basket)) return;
  const weights = weightsOf(market, accounting, positions)?.subarray(0, positions.length);
  const sampled = (values: ArrayLike<number>) => sampleOf(market.bars.time, asOneSeries(market, accounting, values));
  const sample = {
    keys: [key ?? keyOf(record), ...keys],
    seen,
    lastFold,
    caveats,
    ...sampled(positions),
    sizing: sizingKey(accounting),
    weights: weights && {
      positions: sampled(weights).positions,
      sizing: sizingKey(withGivenWeights({ ...accounting, volTarget: undefined })),
    },
  };
  // Signals are no result, so a full or read-only disk does not withhold them.
  await logSignals(workspace, sample).catch((error) => (error.syscall ? null : Promise.reject(error)));
}

/** What the positions at each close of some rows made by the next. */
function gainsOf({ market, accounting, positions }: Positions, traded: ArrayLike<number>, rows: Rows): Float64Array {
  if (market.basket) {
    const { equity } = runPortfolio(market, accounting, traded, rows);
    return equity.subarray(1).map((next, i) => next - equity[i]);
  }
  const { close } = aboveZero(market).bars;
  return close
    .subarray(rows.start + 1, rows.end)
    .map((next, i) => positions[rows.start + i] * (next / close[rows.start + i] - 1));
}

/** Correlations at which a file may have been made from a model, and was made from it. */
const [RELATED, DERIVED] = [0.5, 0.97];

/**
 * A file that holds a model's signals is judged as that model is, and is the same trial if it is sized alike too.
 * @param rows the bars that the file covers
 * @param traded its weights, where those are traded in place of its positions
 */
export async function recogniseSignals(workspace: string, record: Positions, rows: Rows, traded = record.positions) {
  const found: Omit<Provenance, 'inputs'> = {};
  const changes = changesOf(record);
  if (changes.length === 0) return found;
  const own = sizingKey(record.accounting);
  const { market, accounting } = record;
  const [positions, weighted] = [record.positions, traded].map((values) => asOneSeries(market, accounting, values));
  const matches = [];
  for await (const { keys, seen, lastFold, caveats = [], sizing, weights, ...sample } of loggedSignals(workspace)) {
    const { plain, edited } = keys.includes(keyOfChanges(changes, sizing))
      ? { plain: 1, edited: 1 }
      : likeness(sample, market.bars.time, positions, rows);
    const hasItsPositions = plain >= SAME && traded === record.positions && sizing === own;
    const ofWeights = weights && likeness({ ...sample, ...weights }, market.bars.time, weighted, rows);
    const hasItsWeights = ofWeights && weights.sizing === own && ofWeights.plain >= SAME;
    if (hasItsPositions || hasItsWeights) found.keys = keys;
    // An allocation may leave a basket's weights little like its positions.
    const most = Math.max(edited, (market.basket && ofWeights?.edited) || 0);
    const isSame = (traded === record.positions && plain >= SAME) || (ofWeights?.plain ?? 0) >= SAME;
    if (most >= RELATED) matches.push({ seen, lastFold, caveats, edited: most, isSame });
  }
  // A study's own record is much like its last fold's model, and was not made from it.
  const isOfNoModel = matches.some(({ seen, isSame }) => !seen && isSame);
  let gains: Float64Array | undefined;
  for (const { seen, lastFold, caveats, edited, isSame } of matches) {
    if (!seen || (isOfNoModel && !isSame)) continue;
    // A rule that finds the same true edge as a model is related to it too, but does as well on unseen bars.
    if (
      edited < DERIVED &&
      !(gainFromSeen((gains ??= gainsOf(record, traded, rows)), rows, seenRows(seen, market)) > 1)
    )
      continue;
    if (lastFold) found.lastFold = lastFold;
    if (edited >= DERIVED) found.caveats = [...new Set([...(found.caveats ?? []), ...caveats])];
    const times = [seen, found.seen ?? seen].flatMap(({ from, to }) => [from, to]);
    times.sort((a, b) => parseTime(a) - parseTime(b));
    found.seen = { from: times[0], to: times[3] };
  }
  return found;
}

/** Returns the count of trials with this one in it. */
export async function noteTrial(workspace: string, shown: Shown): Promise<number> {
  const [where, changes] = [footprintOf(shown.dataset, shown.market, shown.rows), changesOf(shown)];
  const sizing = sizingKey(shown.accounting);
  const key = keyOfChanges(changes, sizing);
  const times = changes.filter((_, index) => index % 2 === 0);
  // A record that goes on from an earlier one, as a rule's does when bars are appended, is that trial still.
  const earlier = (await shorterTrials(workspace, where)).flatMap(({ to, keys }) => {
    const count = firstRowFrom(times, to);
    const prefix = keyOfChanges(changes.subarray(0, 2 * count), sizing);
    return count > 0 && prefix !== key && keys.includes(prefix) ? [prefix] : [];
  });
  // Every flat record is the same, and must not make one trial of the models that share it.
  const others = changes.length === 0 && shown.seen ? [] : [...(shown.keys ?? []), ...earlier];
  await logTrial(workspace, where, [...new Set([key, ...others])]);
  if (shown.seen) await noteSignals(workspace, shown, key);
  const { market, recipe = [], rows, within } = shown;
  const values = asOneSeries(market, shown.accounting, shown.positions);
  const isLearned = shown.inputs !== 'file' && recipe.some(isPresetItem);
  await noteTakingUp(workspace, {
    where,
    recipe,
    positions: isLearned ? undefined : { key, market, values, rows: within ?? rows },
  });
  return countTrials(workspace, where, key);
}
