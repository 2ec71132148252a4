// One pool of capital over many accounts. Each member's fills, costs and stops are those of its own `Account`.
import type { AccountConfig } from '../../contract/results';
import { memberRows, type Rows } from '../../market/ranges';
import { type Bar, BarRule, type Basket, blankBar, type Market } from '../../market/bars';
import { Account, type AccountState } from '../account';
import { valueOf } from '../costs';
import { worstPrice } from '../fills';
import { type Trade, TradeLog } from '../trade-log';
import type { BasketAccount } from './allocation';

/** A position is brought back to its weight when prices or equity have taken it this far away. */
const DRIFT = 0.1;

/** The account of one member. Its size comes with each order, so it has no sizing of its own but whole lots. */
export function memberAccount({ portfolio, ...shared }: BasketAccount, member: number): AccountConfig {
  const own = portfolio.members[member];
  const sizing = { quantity: null, volTarget: undefined, maxLeverage: undefined, compound: undefined };
  const fill = portfolio.fillsAtNextClose ? 'close' : shared.fill;
  return { ...shared, quotes: undefined, funding: undefined, ...own, ...sizing, fill };
}

/** The members that have bars in some rows of a basket, each with its own market, account and rows. */
export function membersIn(market: Market, config: AccountConfig, rows: Rows) {
  const basket = market.basket as Basket;
  return basket.members.flatMap((own, member) => {
    const ownRows = memberRows(basket, member, rows);
    const account = memberAccount(config as BasketAccount, member);
    return ownRows.start < ownRows.end ? [{ ...own, member, config: account, rows: ownRows }] : [];
  });
}

/** A member by itself, for an agent to learn on. A fill at the next close is one at the next open of bars that have only a close. */
export function tradedInTraining(market: Market, config: BasketAccount, member: number) {
  const account = { ...memberAccount(config, member), fill: config.fill, lot: undefined };
  if (!config.portfolio.fillsAtNextClose) return { market, account };
  const { bars, quotes } = market;
  const atCloses = { ...bars, open: bars.close, high: bars.close, low: bars.close };
  const closing = quotes && {
    bidOpen: quotes.bidClose,
    askOpen: quotes.askClose,
    bidClose: quotes.bidClose,
    askClose: quotes.askClose,
  };
  return { market: { ...market, bars: atCloses, quotes: closing }, account };
}

interface HoldingState {
  account: AccountState;
  openTrade: Trade | null;
  bar: Bar;
  weight: number;
  scale: number;
}

/** Between two rows. It shares memory with the portfolio. */
export interface PortfolioState {
  holdings: HoldingState[];
  isRuined: boolean;
  marked: number;
}

export class Holding {
  readonly log = new TradeLog();
  readonly account: Account;
  /** Its latest bar. Whoever steps the portfolio overwrites it. */
  readonly bar: Bar = blankBar();
  /** The units held into the latest close, and those that its bar began with. */
  held = 0;
  exposed = 0;
  /** Its value as its latest bar began. */
  valueBefore = 0;
  /** The weight of its last order, and the part of the starting capital that this stood for. */
  private weight = 0;
  private scale = 0;

  constructor(
    readonly config: AccountConfig,
    interval: number | null,
  ) {
    this.account = new Account(config, interval, this.log, Infinity);
  }

  /** Signed, at the latest close. */
  get value(): number {
    const { units, close } = this.account.state;
    return Math.sign(units) * valueOf(this.config, units, close);
  }

  /**
   * @param base equity over the starting capital where it compounds, and otherwise 1
   * @param isLate the order was decided at the close before, and cannot know of a drift since then
   */
  order(weight: number, base: number, isLate: boolean): void {
    const { account, bar, config } = this;
    const [wanted, actual] = [weight * base, this.value / config.capital];
    const known = isLate ? this.valueBefore / config.capital : actual;
    const hasDrifted = actual !== 0 && Math.abs(known - wanted) > DRIFT * Math.abs(wanted);
    if (hasDrifted) account.state.filledWeight = actual;
    if (hasDrifted || actual === 0 || weight !== this.weight) this.scale = Math.abs(wanted);
    this.weight = weight;
    bar.scale = this.scale;
    account.placeOrder(bar, Math.sign(weight));
  }

  save(): HoldingState {
    const { account, log, bar, weight, scale } = this;
    return { account: account.state, openTrade: log.open, bar, weight, scale };
  }

  restore({ account, openTrade, bar, weight, scale }: HoldingState): void {
    [this.account.state, this.log.open, this.weight, this.scale] = [account, openTrade, weight, scale];
    Object.assign(this.bar, bar);
  }
}

/** For each row, call `onBar` for every member that has a bar, then `settle`, and then `order` for the same members. */
export class Portfolio {
  readonly holdings: Holding[];
  isRuined = false;
  /** Equity at the closes of this row and the one before, ahead of their orders. */
  private marked: number;
  private markedBefore: number;
  /** What the row's worst prices take off it. */
  private dip = 0;
  private readonly opened: Holding[] = [];

  constructor(
    private readonly config: BasketAccount,
    interval: number | null,
  ) {
    this.holdings = config.portfolio.members.map((_, member) => new Holding(memberAccount(config, member), interval));
    this.marked = this.markedBefore = config.capital;
  }

  get equity(): number {
    let equity = this.config.capital;
    for (const { account } of this.holdings) equity += account.netProfit;
    return equity;
  }

  save(): PortfolioState {
    return { holdings: this.holdings.map((holding) => holding.save()), isRuined: this.isRuined, marked: this.marked };
  }

  restore({ holdings, isRuined, marked }: PortfolioState): void {
    this.holdings.forEach((holding, member) => holding.restore(holdings[member]));
    [this.isRuined, this.marked] = [isRuined, marked];
  }

  /** Its holding's `bar` has been set. */
  onBar(member: number): void {
    const holding = this.holdings[member];
    const { account, bar } = holding;
    holding.valueBefore = holding.value;
    account.onOpen(bar);
    holding.exposed = account.state.units;
    account.onClose(bar);
    holding.held = account.state.units;
    this.dip += account.netProfitAt(worstPrice(bar.high, bar.low, holding.held)) - account.netProfit;
    this.opened.push(holding);
  }

  /** Every member may have met its worst price at one moment, and nothing in the bars says otherwise. */
  settle(): void {
    this.markedBefore = this.marked;
    this.marked = this.equity;
    this.isRuined = this.marked + this.dip <= 0;
    for (const holding of this.isRuined ? this.holdings : []) {
      const { account, bar, held } = holding;
      if (this.opened.includes(holding)) account.ruinAt(bar, 'within', worstPrice(bar.high, bar.low, held));
      else if (account.state.units !== 0) account.ruinAt(bar, 'close', bar.close);
      holding.held = 0;
    }
    this.dip = this.opened.length = 0;
  }

  /**
   * @param weight the one wanted at this row's close; or at the row before, where fills wait for the next close
   * @param isLast it is the last bar that the member will have, so its position is closed there
   */
  order(member: number, weight: number, isLast: boolean): void {
    const holding = this.holdings[member];
    const { capital, compound, portfolio } = this.config;
    if (isLast) holding.bar.rules = BarRule.flatten;
    const isLate = portfolio.fillsAtNextClose;
    holding.order(weight, compound ? (isLate ? this.markedBefore : this.marked) / capital : 1, isLate);
  }
}
