// A session's money: one account, or a portfolio of them.
import type { AccountConfig } from '../../contract/results';
import type { Bar } from '../../market/bars';
import { Account, type AccountState } from '../../trading/account';
import type { BasketAccount } from '../../trading/portfolio/allocation';
import { Portfolio, type PortfolioState } from '../../trading/portfolio/portfolio';
import { type Trade, TradeLog } from '../../trading/trade-log';

/** An instrument's bar of one row. */
export interface DueBar {
  member: number;
  bar: Bar;
  isLast: boolean;
}

export interface Book<State = unknown> {
  readonly holdings: { account: Account; log: TradeLog }[];
  readonly equity: number;
  readonly isRuined: boolean;
  /**
   * Fills the orders that were waiting, marks the positions, and places the next orders.
   * @param targets one instrument's position, or a basket's weights
   */
  onRow(due: DueBar[], targets: ArrayLike<number>): void;
  /** It shares memory with the book. */
  save(): State;
  restore(state: State): void;
}

class AccountBook implements Book<{ account: AccountState; openTrade: Trade | null }> {
  private readonly log = new TradeLog();
  private readonly account: Account;
  readonly holdings: Book['holdings'];

  constructor(
    private readonly config: AccountConfig,
    interval: number | null,
  ) {
    this.account = new Account(config, interval, this.log);
    this.holdings = [{ account: this.account, log: this.log }];
  }

  get equity(): number {
    return this.config.capital + this.account.netProfit;
  }

  get isRuined(): boolean {
    return this.account.state.ruin !== null;
  }

  onRow([{ bar }]: DueBar[], targets: ArrayLike<number>): void {
    this.account.onOpen(bar);
    this.account.onClose(bar);
    this.account.placeOrder(bar, targets[0]);
  }

  save() {
    return { account: this.account.state, openTrade: this.log.open };
  }

  restore({ account, openTrade }: ReturnType<AccountBook['save']>): void {
    this.account.state = account;
    this.log.open = openTrade;
  }
}

class PortfolioBook extends Portfolio implements Book<PortfolioState & { waiting: number[] }> {
  /** The weights of the row before, where fills wait for the next close. */
  private waiting: number[];
  private readonly isLate: boolean;

  constructor(config: BasketAccount, interval: number | null) {
    super(config, interval);
    this.waiting = this.holdings.map(() => 0);
    this.isLate = config.portfolio.fillsAtNextClose;
  }

  onRow(due: DueBar[], weights: ArrayLike<number>): void {
    if (this.isRuined) return;
    for (const { member, bar } of due) {
      Object.assign(this.holdings[member].bar, bar);
      this.onBar(member);
    }
    this.settle();
    for (const { member, isLast } of due) this.order(member, (this.isLate ? this.waiting : weights)[member], isLast);
    this.waiting = Array.from(weights);
  }

  override save() {
    return { ...super.save(), waiting: this.waiting };
  }

  override restore(state: ReturnType<PortfolioBook['save']>): void {
    super.restore(state);
    this.waiting = state.waiting;
  }
}

export const bookOf = (config: AccountConfig, interval: number | null): Book =>
  config.portfolio ? new PortfolioBook(config as BasketAccount, interval) : new AccountBook(config, interval);
