// Whatever shows a result out of sample goes through here, so that it is counted as a trial.
import type { ModelInfo } from '../contract/models';
import { RANGE_NAMES } from '../contract/results';
import { formatTime } from '../contract/time';
import { type Judgement, marked } from '../contract/verdict';
import { parseTime } from '../market/clock';
import type { BacktestResult } from '../simulation/backtest';
import { isPresetItem } from '../simulation/signals';
import { runLedger } from '../trading/ledger';
import { isInMemory, type Store } from '../workspace/store';
import { Fills } from './audit/fills';
import { unsettledJumps } from './audit/jumps';
import { gatherEvidence, type PositionRecord } from './evidence';
import { noteMembers } from './picked-members';
import { noteTrial, type Shown } from './trials';
import { verdictOf } from './verdict';

/** Bars in memory have no log, so there a record is one trial beside those that are declared. */
export async function judge(workspace: Store, shown: Shown): Promise<Judgement> {
  const { trials, minSharpe } = shown.criteria;
  const { lastFold, market, rows, caveats = [] } = shown;
  const inLastFold = lastFold && market.bars.time[rows.start] < parseTime(lastFold.to);
  const ledger = runLedger(market, shown.accounting, shown.positions, rows);
  const arePicked = !isInMemory(workspace) && (await noteMembers(workspace, shown, ledger)).arePicked;
  const own = [inLastFold ? ('last-fold' as const) : [], arePicked ? ('picked-members' as const) : []].flat();
  const evidence = gatherEvidence({ ...shown, caveats: [...own, ...caveats] }, ledger);
  const subject = shown.recipe?.some(isPresetItem) ? 'learned' : 'positions';
  const counted = isInMemory(workspace) ? 1 : await noteTrial(workspace, shown);
  return verdictOf(evidence, trials + counted, minSharpe, subject);
}

/** The times of a suspect record's unsettled jumps, if it would not be suspect were they all real moves. */
function jumpsToBlame(record: PositionRecord): string[] | undefined {
  const { dataset, market, accounting, positions, rows } = record;
  // A basket whose jumps are settled is another version, with results of its own.
  if (market.basket) return undefined;
  const fills = new Fills(market, accounting, runLedger(market, accounting, positions, rows));
  const times = unsettledJumps(dataset, fills).rows.map((row) => formatTime(market.bars.time[row]));
  if (times.length === 0) return undefined;
  const adjustments = dataset.adjustments.filter(({ confirmed }) => confirmed);
  const settled = { ...dataset, adjustments, realJumps: [...(dataset.realJumps ?? []), ...times] };
  return verdictOf(gatherEvidence({ ...record, dataset: settled }), 1).verdict === 'suspect' ? undefined : times;
}

/** What makes a model's test result suspect is in its other ranges too. */
export function markRanges(info: ModelInfo, judgement: Judgement | null, record: PositionRecord | null): void {
  for (const range of RANGE_NAMES) info.metrics[range] &&= marked(info.metrics[range], judgement);
  if (record && judgement?.verdict === 'suspect') info.suspectJumps = jumpsToBlame(record);
}

/** Logs what `judgeBacktest` would, without the work of judging it. */
export async function countBacktest(workspace: string, { records, headline }: BacktestResult): Promise<void> {
  const ledgers = headline.outOfSample ? [headline.ledgers.strategy, ...headline.ledgers.compared] : [];
  for (const [index, record] of records.entries()) {
    if (!record) continue;
    const { market, accounting, positions, rows } = record;
    await noteMembers(workspace, record, ledgers[index] ?? runLedger(market, accounting, positions, rows));
    await noteTrial(workspace, record);
  }
}

/** A backtest's verdict, and then each compared model's. Null where no bars are out of sample. */
export async function judgeBacktest(workspace: Store, { records }: BacktestResult): Promise<(Judgement | null)[]> {
  const [own, ...compared] = records;
  const verdicts = [];
  for (const record of compared) verdicts.push(record && (await judge(workspace, record)));
  // Its own comes last, so that its count of trials takes in the models shown beside it.
  return [own && (await judge(workspace, own)), ...verdicts];
}
