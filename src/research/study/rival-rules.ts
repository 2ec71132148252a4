// The trend rule and the reversal rule. Each is the best of a fixed list on the bars before a study's first test range.
import type { StudyDesign } from '../../contract/studies';
import { rulePositions } from '../../features/formula/values';
import type { Market } from '../../market/bars';
import { type Rows, sliceMarket } from '../../market/ranges';
import { runLedger } from '../../trading/ledger';
import { sharpe } from '../../trading/ratios';
import { solventReturns } from '../evidence';

const rules = (lengths: number[], write: (bars: number) => string) =>
  lengths.map((bars) => ({ bars, formula: write(bars) }));

const RULES = {
  trend: rules([8, 20, 60, 200, 600, 2000, 6000], (n) => `sign(ema(close, ${n / 4}) - ema(close, ${n}))`),
  reversal: [
    ...rules([1, 4], (n) => `-sign(change(close, ${n}))`),
    ...rules([5, 20, 100, 500, 2500], (n) => `-zscore(close, ${n}) / 2`),
  ],
};
export type RuleKind = keyof typeof RULES;

/** More would take longer than they are worth. */
const MOST_BARS = 200_000;
/** A rule needs this many times its length in bars, or it would have too few trades to be chosen by. */
const LENGTHS_NEEDED = 4;

export interface ChosenRule {
  formula: string;
  /** All that were tried, and the bars that they were tried on. */
  among: string[];
  rows: Rows;
}

export function chooseRule(kind: RuleKind, whole: Market, { folds, accounting }: StudyDesign): ChosenRule {
  const { train, validation } = folds[0];
  const rows = { start: Math.max(train.start, validation.end - MOST_BARS), end: validation.end };
  const [market, bars] = [sliceMarket(whole, rows), rows.end - rows.start];
  const among = RULES[kind].filter((rule) => LENGTHS_NEEDED * rule.bars <= bars).map(({ formula }) => formula);
  const scores = among.map((formula) => {
    const ledger = runLedger(market, accounting, rulePositions(market, formula), { start: 0, end: bars });
    const ratio = sharpe(solventReturns(market, accounting, ledger).returns, 1);
    const figure = typeof ratio === 'number' ? ratio : ledger.netProfit / accounting.capital;
    // Where costs ruin them all, the one that lasted longest is the least bad.
    return { formula, lasted: ledger.ruinedAt ?? bars, figure };
  });
  const [{ formula }] = scores.sort((a, b) => b.lasted - a.lasted || b.figure - a.figure);
  return { formula, among, rows };
}
