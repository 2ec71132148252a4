// A record, instrument by instrument. A basket has a part for each member that has bars in its range; any other, one part.
import type { AccountConfig } from '../../contract/results';
import type { Market } from '../../market/bars';
import type { Ledger } from '../../trading/ledger';
import { membersIn } from '../../trading/portfolio/portfolio';
import { atMid } from '../../trading/spread';
import { Fills } from './fills';

export interface Part {
  /** Its place among the basket's members. */
  member: number;
  fills: Fills;
  /** The row of the whole record that one of its own bars is. */
  rowOf(bar: number): number;
}

/** A bid that falls as the spread widens is no move that a fill could gain by. */
const fillsOf = (market: Market, config: AccountConfig, ledger: Ledger): Fills =>
  new Fills(config.quotes?.side === 'mid' ? market : atMid(market, config), config, ledger);

export function partsOf(market: Market, config: AccountConfig, ledger: Ledger): Part[] {
  if (!market.basket || !ledger.portfolio)
    return [{ member: 0, fills: fillsOf(market, config, ledger), rowOf: (bar) => bar }];
  const [ledgers, { origin }] = [ledger.portfolio.ledgers(), market.basket];
  return membersIn(market, config, ledger.rows).map(({ member, market, config, slots }) => ({
    member,
    fills: fillsOf(market, config, ledgers[member]),
    rowOf: (bar) => slots[bar] - origin,
  }));
}
