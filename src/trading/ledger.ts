import type { AccountConfig } from '../contract/results';
import { withoutStops } from '../contract/stops';
import { type Market, readBar, SOURCE_RULES } from '../market/bars';
import { type Rows, sliceMarket } from '../market/ranges';
import { Account } from './account';
import { type Paid, paidBy } from './costs';
import { IdleBars } from './idle-bars';
import { equalWeight, runPortfolio } from './portfolio/ledger';
import type { Ledger } from './statement';
import { type KeptFills, TradeLog } from './trade-log';
import { tradedMarket } from './traded-market';

export type { Ledger };

/** What is noted of each row. `stoppedIn` and `trailSteps` hold rows and their values, in turn. */
type Notes = Pick<Ledger, 'equity' | 'units'> & Record<'stoppedIn' | 'trailSteps', number[]>;

/** Steps a flat account through a range of one instrument. */
function trade(
  whole: Market,
  config: AccountConfig,
  positions: ArrayLike<number>,
  rows: Rows,
  log: TradeLog | null,
  notes: Notes | null,
): Account {
  const { start, end } = rows;
  const market = sliceMarket(tradedMarket(whole, config), { start: 0, end });
  const account = new Account(config, market.interval, log);
  const { state, stops } = account;
  const noteTrail = (row: number): void => {
    if (stops?.trails) notes?.trailSteps.push(row, (state.stops.side || NaN) * stops.stopOf(state.stops));
  };
  const idle = new IdleBars(market, config, positions, account, rows, notes, noteTrail);
  const bar = readBar(market, start);

  for (state.row = start - 1; state.row + 1 < end && state.ruin === null;) {
    account.onOpen(readBar(market, state.row + 1, bar));
    const held = state.units;
    account.onClose(bar);
    const kept = state.units;
    account.placeOrder(bar, positions[state.row]);
    if (notes !== null) {
      if (stops !== null && kept !== held) notes.stoppedIn.push(state.row, held);
      notes.units[state.row - start] = kept;
      notes.equity[state.row - start] = config.capital + account.netProfit;
      noteTrail(state.row);
    }
    if (account.isIdle) idle.skip();
  }
  return account;
}

/** The profit and the costs that `runLedger` gives, without the work of its curves and trades. */
export function runTotals(
  whole: Market,
  config: AccountConfig,
  positions: ArrayLike<number>,
  rows: Rows,
): Paid & Pick<Ledger, 'netProfit'> {
  if (whole.basket) return runPortfolio(whole, config, positions, rows);
  const { netProfit, state } = trade(whole, config, positions, rows, null, null);
  return { netProfit, ...paidBy(state) };
}

/**
 * Trades a range: it starts flat and acts on `positions[row]`, the target wanted at each bar's close.
 * @param kept takes the fills of one trade, on one instrument
 */
export function runLedger(
  whole: Market,
  config: AccountConfig,
  positions: ArrayLike<number>,
  rows: Rows,
  kept: KeptFills | null = null,
): Ledger {
  if (whole.basket) return runPortfolio(whole, config, positions, rows);
  const { start, end } = rows;
  const curves = { equity: new Float64Array(end - start), units: new Float64Array(end - start) };
  const log = new TradeLog();
  log.kept = kept;
  const [stoppedIn, trailSteps]: number[][] = [[], []];
  const account = trade(whole, config, positions, rows, log, { ...curves, stoppedIn, trailSteps });
  const { state, stops } = account;

  const { netProfit, openTrade } = account;
  const { traded, ruin } = state;
  curves.equity.fill(config.capital + netProfit, state.row + 1 - start);
  if (openTrade) log.closed.push(openTrade);
  const [ruinedAt, ruinPrice] = [ruin?.row ?? null, ruin?.price ?? null];
  const exposed = stops === null ? curves.units : curves.units.slice();
  for (let i = 0; i < stoppedIn.length; i += 2) exposed[stoppedIn[i] - start] = stoppedIn[i + 1];
  let trail: Float64Array | undefined;
  return {
    ...{ rows, ...curves, exposed, trades: log.closed, netProfit, ...paidBy(state), traded, ruinedAt, ruinPrice },
    // Only a chart reads it.
    get trail() {
      return stops?.trails ? (trail ??= heldBetween(trailSteps, rows)) : null;
    },
  };
}

/** A value a row, from the rows at which it was set. */
function heldBetween(steps: number[], { start, end }: Rows): Float64Array {
  const values = new Float64Array(end - start);
  for (let i = 0; i < steps.length; i += 2) values.fill(steps[i + 1], steps[i] - start, (steps[i + 2] ?? end) - start);
  return values;
}

/** The benchmark: one full long position, on the same bars and costs. It keeps no trading hours and has no stops, but it does roll. */
export function buyAndHold(market: Market, config: AccountConfig, rows: Rows): Ledger {
  if (market.basket) return equalWeight(market, config, rows);
  const rules = market.rules?.map((rule) => rule & SOURCE_RULES) ?? null;
  return runLedger({ ...market, rules }, withoutStops(config), new Float32Array(rows.end).fill(1), rows);
}
