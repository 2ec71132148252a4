// Whatever shows a result out of sample goes through here, so that it is counted as a trial.
import { createHash } from 'node:crypto';
import type { Dataset } from '../contract/datasets';
import type { ModelInfo } from '../contract/models';
import type { Accounting } from '../contract/results';
import type { Judgement } from '../contract/verdict';
import type { Market } from '../market/bars';
import { parseTime } from '../market/clock';
import { firstRowFrom, type Rows } from '../market/ranges';
import { gatherEvidence } from '../research/evidence';
import { verdictOf } from '../research/verdict';
import { allowedTarget } from '../trading/account';
import { countTrials, footprintOf, logTrial } from '../workspace/trials';

export interface Shown {
  dataset: Pick<Dataset, 'name'>;
  market: Market;
  accounting: Accounting;
  /** A row a bar of the market. */
  positions: ArrayLike<number>;
  /** Out of sample, and not empty. */
  rows: Rows;
  /** All that could have been judged, where a user chose `rows` from it. */
  within?: Rows | null;
}

/** Names a record by when its positions change, so that costs, the range and the file it came from make no difference. */
export function keyOf({ market, accounting, positions }: Omit<Shown, 'rows'>): string {
  const changes: number[] = [];
  for (let bar = 0, held = 0; bar < positions.length; bar++) {
    const target = Math.fround(allowedTarget(market, accounting.longOnly, bar, positions[bar], held));
    if (target !== held) changes.push(market.bars.time[bar], (held = target) + 0);
  }
  return createHash('sha256').update(Float64Array.from(changes)).digest('hex');
}

/** Returns the count of trials with this one in it. @param alsoKnownAs more keys for the same trial */
export async function noteTrial(workspace: string, shown: Shown, alsoKnownAs: string[] = []): Promise<number> {
  const [where, key] = [footprintOf(shown.dataset.name, shown.market, shown.rows), keyOf(shown)];
  await logTrial(workspace, where, [key, ...alsoKnownAs]);
  return countTrials(workspace, where, key);
}

export async function judge(workspace: string, shown: Shown, alsoKnownAs: string[] = []): Promise<Judgement> {
  const { market, accounting, positions, rows, within } = shown;
  const trials = await noteTrial(workspace, shown, alsoKnownAs);
  return verdictOf(gatherEvidence(market, accounting, positions, rows, within ?? rows), trials);
}

/** The rows whose bars overlap the span that a model saw. A longer bar that opens before it may still reach into it. */
export function seenRows({ seen }: Pick<ModelInfo, 'seen'>, { bars: { time }, interval }: Market): Rows {
  return {
    start: firstRowFrom(time, parseTime(seen.from) - (interval ?? 1) + 1),
    end: firstRowFrom(time, parseTime(seen.to)),
  };
}

/** The part of some rows that a model never saw: all of them if they end before it began, or else those after it. */
export function unseenRows(model: Pick<ModelInfo, 'seen'>, market: Market, rows: Rows): Rows | null {
  const seen = seenRows(model, market);
  if (rows.end <= seen.start) return rows;
  return seen.end < rows.end ? { start: Math.max(rows.start, seen.end), end: rows.end } : null;
}
