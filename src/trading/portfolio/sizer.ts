// The risk model and the allocator together, for rows that come one after another. `allocate` gives the same weights.
import { DAY } from '../../contract/time';
import type { Basket, Market } from '../../market/bars';
import { Allocator, type BasketAccount, needsCorrelations, rowsAYearOf } from './allocation';
import { RiskModel, type RiskState } from './risk-model';

export interface SizerState {
  risks: RiskState;
  weights: number[];
  usual: Allocator['usual'];
  positions: number[];
  isListed: number[];
}

export class PortfolioSizer {
  /** Each member's position stands until its next bar. */
  readonly positions: Float32Array;
  /** Rounded as a backtest keeps them. */
  readonly weights: Float32Array;
  private readonly volatility: Float32Array;
  private readonly isListed: Uint8Array;
  private readonly risks: RiskModel;
  private readonly allocator: Allocator;

  constructor(
    private readonly config: BasketAccount,
    interval: number | null,
  ) {
    const members = config.portfolio.members.length;
    [this.positions, this.weights, this.volatility] = [0, 1, 2].map(() => new Float32Array(members));
    this.isListed = new Uint8Array(members);
    this.risks = new RiskModel(members, interval ?? DAY);
    this.allocator = new Allocator(config, members, rowsAYearOf({ interval }));
  }

  /** Takes the next rows. @param positions each member's, on its own bars */
  update(block: Market, positions: Float32Array[]): void {
    const { risks, volatility, isListed } = this;
    const { members, origin } = block.basket as Basket;
    const next = new Int32Array(members.length);
    for (let row = 0; row < block.bars.time.length; row++) {
      for (let member = 0; member < members.length; member++) {
        const { market, slots, end } = members[member];
        if (slots[next[member]] !== origin + row) continue;
        const [bar, isLast] = [next[member]++, origin + row === end];
        if (isLast) risks.onEnd(member);
        else risks.onBar(member, market.bars.time[bar], market.bars.close[bar]);
        this.positions[member] = isLast ? 0 : positions[member][bar];
        isListed[member] = Number(!isLast);
      }
      volatility.set(risks.volatility);
      if (needsCorrelations(this.config)) risks.onRow();
      this.weights.set(this.allocator.step(this.positions, volatility, isListed, risks.correlation));
    }
  }

  /** It shares memory with the sizer. */
  save(): SizerState {
    const { risks, allocator, positions, isListed } = this;
    const lists = { weights: [...allocator.weights], positions: [...positions], isListed: [...isListed] };
    return { risks: risks.save(), usual: allocator.usual, ...lists };
  }

  restore({ risks, weights, usual, positions, isListed }: SizerState): void {
    this.risks.restore(risks);
    this.allocator.weights.set(weights);
    Object.assign(this.allocator.usual, usual);
    this.weights.set(weights);
    this.positions.set(positions);
    this.isListed.set(isListed);
  }
}
