// What a finding's rule could afford to pay for a fill, and what the account does pay. Both come from the account itself.
import type { AccountConfig } from '../../contract/results';
import type { Finding } from '../../contract/scan';
import { withoutStops } from '../../contract/stops';
import { isBeyondBelief } from '../../contract/verdict';
import type { Market } from '../../market/bars';
import { Random } from '../../market/random';
import { Environment } from '../../trading/environment';
import { runLedger } from '../../trading/ledger';

const FILLS_SAMPLED = 1000;

/** A spread that is charged at this fraction of its size is measured, and ruins no account. */
const TRACE = 1e-6;

/** The mean cost of opening a full position, as a fraction of its value: in all, and without the spread. */
export function costOfFill(market: Market, config: AccountConfig) {
  const environment = new Environment({ ...market, rules: null }, { ...withoutStops(config), longOnly: false });
  const bars = market.bars.time.length;
  let [paid, spread, traded] = [0, 0, 0];
  // Even steps could miss the same hours of every day.
  const random = new Random(1);
  for (let sample = 0; sample < FILLS_SAMPLED; sample++) {
    const row = Math.floor(random.uniform() * (bars - 1));
    for (const side of [1, -1]) {
      environment.reset(row);
      environment.submit(side);
      paid += environment.costs;
      spread += environment.account.state.spread;
      traded += environment.account.state.traded;
    }
  }
  return { whole: paid / traded || 0, withoutSpread: (paid - spread) / traded || 0 };
}

/**
 * Backtests the positions with free fills. What holding them costs is still paid.
 * Their own `spread` is given too, since a rule may trade just when it is wide.
 */
export function breakEvenOf(market: Market, config: AccountConfig, positions: Float64Array) {
  const { costs, quotes } = config;
  const free = {
    ...config,
    costs: { ...costs, rate: 0, perUnit: 0, slippage: 0, impact: 0, spread: costs.spread && TRACE * costs.spread },
    quotes: quotes && { ...quotes, multiple: TRACE },
  };
  const { netProfit, spread, traded, equity } = runLedger(market, free, positions, { start: 0, end: positions.length });
  let squares = 0;
  for (let row = 1; row < equity.length; row++) squares += (equity[row] - equity[row - 1]) ** 2;
  const perFill = (money: number): number => money / traded || 0;
  return {
    breakEvenCost: perFill(netProfit + spread),
    breakEvenError: perFill(Math.sqrt(squares)),
    spread: perFill(spread / TRACE),
  };
}

/** The rule's annual Sharpe ratio after costs, if no real market gives so much. */
export function implausibleSharpe(
  { breakEvenCost, breakEvenError, cost }: Pick<Finding, 'breakEvenCost' | 'breakEvenError' | 'cost'>,
  years: number,
): number | null {
  const z = (breakEvenCost - cost) / breakEvenError;
  const [sharpe, low] = [z, z - 1.96].map((errors) => errors / Math.sqrt(years));
  return isBeyondBelief(sharpe, low) ? sharpe : null;
}
