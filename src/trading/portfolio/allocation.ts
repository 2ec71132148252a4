// From each member's position, between -1 and 1, to its weight: the signed fraction of capital that is put in it.
import type { AllocationStep } from '../../contract/contributions';
import type { AccountConfig, PortfolioConfig } from '../../contract/results';
import { DAY } from '../../contract/time';
import { YEAR } from '../../market/calendar';
import { widthOf } from '../../market/basket';
import type { Basket, Market, MemberMarket } from '../../market/bars';
import { leverageLimit, sizingKey } from '../sizing';
import type { CorrelationMatrix } from './correlation';
import { type Risks, risksOf } from './risk-model';

/** With no target for the whole, each member is sized to this annual volatility, and the capital is shared equally. */
export const MEMBER_VOLATILITY = 0.15;
/** A weight that a target sizes moves at every bar. It is traded only to within this part of the usual position's risk. */
const BAND = 0.2;
/** Positions that are all faint at once mean doubt. A target scales them up to at most this many times the usual. */
const MOST_BOOST = 1.5;

export type BasketAccount = AccountConfig & { portfolio: PortfolioConfig };

export const needsCorrelations = ({ portfolio, volTarget }: BasketAccount): boolean =>
  portfolio.allocation === 'correlation' || (volTarget !== undefined && portfolio.allocation !== 'none');

const isByRisk = ({ allocation }: PortfolioConfig): boolean =>
  allocation === 'equal-risk' || allocation === 'correlation';
const readsRisk = (config: BasketAccount): boolean => isByRisk(config.portfolio) || needsCorrelations(config);

const NO_RISKS: Risks = { volatility: new Float32Array(0), correlations: [] };

/** Takes out of some bets the least that leaves their weights summing to 0. A bet's weight is its size times its unit. */
export function neutralise(bets: Float64Array, units: Float64Array): void {
  let [net, squares] = [0, 0];
  for (let i = 0; i < bets.length; i++) {
    net += bets[i] * units[i];
    squares += units[i] * units[i];
  }
  for (let i = 0; squares > 0 && i < bets.length; i++) bets[i] -= (units[i] * net) / squares;
}

export class Allocator {
  /** The weights wanted at the latest close. */
  readonly weights: Float64Array;
  /** A fading mean of the volatility of its bets before a target scales them, and the rows that it has had any. */
  readonly usual = { volatility: 0, rows: 0 };
  private readonly bets: Float64Array;
  private readonly units: Float64Array;
  private readonly risks: Float64Array;
  private readonly room: Float64Array;

  constructor(
    private readonly config: BasketAccount,
    members: number,
    private readonly rowsAYear: number,
    /** Is told the weights after each step, to explain them. */
    private readonly watch?: (step: AllocationStep, weights: Float64Array) => void,
  ) {
    [this.weights, this.bets, this.units, this.risks, this.room] = Array.from(
      { length: 5 },
      () => new Float64Array(members),
    );
  }

  /**
   * @param volatility each member's; 0 if it has not been measured
   * @param isListed 1 for each member that has begun and not ended
   */
  step(
    positions: ArrayLike<number>,
    volatility: Float32Array,
    isListed: Uint8Array,
    correlation: CorrelationMatrix | null,
  ): Float64Array {
    const { bets, units, risks, weights } = this;
    const { longOnly, volTarget, portfolio } = this.config;
    const { allocation, marketNeutral } = portfolio;
    const [byRisk, needsVolatility] = [isByRisk(portfolio), readsRisk(this.config)];
    const hasTarget = volTarget !== undefined && allocation !== 'none';
    let [count, isFlat] = [0, true];
    for (let i = 0; i < bets.length; i++) {
      const takesPart = needsVolatility ? volatility[i] > 0 : isListed[i] === 1;
      units[i] = !takesPart ? 0 : byRisk ? MEMBER_VOLATILITY / volatility[i] : 1;
      bets[i] = !takesPart || (longOnly && positions[i] < 0) ? 0 : positions[i];
      if (takesPart) count++;
      if (bets[i] !== 0) isFlat = false;
    }
    if (isFlat) return weights.fill(0);

    let [scale, gross, squares] = [allocation === 'none' ? 1 : 1 / count, 0, 0];
    this.watch?.('sized', this.weightsOfBets(scale));
    if (allocation === 'correlation') correlation?.diversify(bets);
    for (let i = 0; i < bets.length; i++) if (units[i] === 0 || (longOnly && bets[i] < 0)) bets[i] = 0;
    this.watch?.('correlation', this.weightsOfBets(scale));
    if (marketNeutral) neutralise(bets, units);
    this.watch?.('neutral', this.weightsOfBets(scale));

    for (let i = 0; i < bets.length; i++) {
      risks[i] = bets[i] * units[i] * volatility[i];
      gross += Math.abs(risks[i]);
      squares += risks[i] * risks[i];
    }
    // Until the correlations are known, every member is taken to go wrong at once.
    if (hasTarget)
      scale = gross > 1e-9 ? volTarget / this.counted(correlation?.volatilityOf(risks, this.room) ?? gross) : 0;
    this.watch?.('target', this.weightsOfBets(scale));
    const band = needsCorrelations(this.config) ? BAND * scale * Math.sqrt(squares / count) : 0;
    for (let i = 0; i < bets.length; i++) {
      const wanted = scale * bets[i] * units[i];
      const slack = band > 0 && wanted !== 0 ? band / volatility[i] : 0;
      weights[i] = Math.max(wanted - slack, Math.min(wanted + slack, weights[i]));
    }
    this.watch?.('band', weights);
    return this.limit();
  }

  private counted(volatility: number): number {
    const { usual } = this;
    usual.volatility += (volatility - usual.volatility) / Math.min(this.rowsAYear, ++usual.rows);
    return Math.max(volatility, usual.volatility / MOST_BOOST);
  }

  private weightsOfBets(scale: number): Float64Array {
    return this.bets.map((bet, i) => scale * bet * this.units[i]);
  }

  /** The limits come last, so that nothing undoes them. */
  private limit(): Float64Array {
    const { weights, config } = this;
    const { maxWeight = Infinity, marketNeutral } = config.portfolio;
    let [long, short] = [0, 0];
    for (let i = 0; i < weights.length; i++) {
      weights[i] = Math.max(-maxWeight, Math.min(maxWeight, weights[i]));
      if (weights[i] > 0) long += weights[i];
      else short -= weights[i];
    }
    this.watch?.('max-weight', weights);
    const side = Math.min(long, short);
    const cut = Math.min(1, leverageLimit(config) / (marketNeutral ? 2 * side : long + short));
    const [ofLong, ofShort] = marketNeutral ? [(cut * side) / long, (cut * side) / short] : [cut, cut];
    for (let i = 0; i < weights.length; i++) if (weights[i] !== 0) weights[i] *= weights[i] > 0 ? ofLong : ofShort;
    this.watch?.('limits', weights);
    return weights;
  }
}

const isListedAt = ({ slots, end }: MemberMarket, slot: number): boolean => slots[0] <= slot && slot < end;

export const rowsAYearOf = ({ interval }: Pick<Market, 'interval'>): number => Math.max(1, YEAR / (interval ?? DAY));

/** Beside some weights, the allocator's `usual` before each row. With the weights of the row before, it is all its state. */
const usualBefore = new WeakMap<Float32Array, Float64Array>();

function allocateAnew(market: Market, config: BasketAccount, positions: ArrayLike<number>): Float32Array {
  const end = Math.min(market.bars.time.length, positions.length / widthOf(market));
  const { members, origin } = market.basket as Basket;
  const width = members.length;
  const { volatility, correlations } = readsRisk(config) ? risksOf(market, needsCorrelations(config)) : NO_RISKS;
  const allocator = new Allocator(config, width, rowsAYearOf(market));
  const [weights, own, isListed] = [new Float32Array(end * width), new Float64Array(width), new Uint8Array(width)];
  const usual = new Float64Array(2 * end);
  usualBefore.set(weights, usual);
  for (let row = 0, at = 0; row < end; row++, at += width) {
    usual[2 * row] = allocator.usual.volatility;
    usual[2 * row + 1] = allocator.usual.rows;
    for (let i = 0; i < width; i++) {
      own[i] = positions[at + i];
      isListed[i] = +isListedAt(members[i], origin + row);
    }
    weights.set(allocator.step(own, volatility.subarray(at, at + width), isListed, correlations[row] ?? null), at);
  }
  return weights;
}

/** A result trades one record in several ranges, and its verdict at several costs. */
const latest = new WeakMap<object, { basket: Market['basket']; key: string; weights: Float32Array }>();

/**
 * The weights that a basket's positions stand for, laid out as they are.
 * @param positions must not change afterwards, since the weights are kept for the next call
 */
export function allocate(market: Market, config: BasketAccount, positions: ArrayLike<number>): Float32Array {
  const [{ basket }, key, known] = [market, `${sizingKey(config)} ${config.longOnly}`, latest.get(positions)];
  const isKnown = known !== undefined && known.basket === basket && known.key === key;
  const weights = isKnown ? known.weights : allocateAnew(market, config, positions);
  latest.set(positions, { basket, key, weights });
  return weights;
}

/**
 * One row of `allocate` again, with one member's weight after the first step and after each that changed it.
 * @param weights as `allocate` gave them
 */
export function allocationSteps(
  market: Market,
  config: BasketAccount,
  positions: Float32Array | Float64Array,
  weights: Float32Array,
  row: number,
  member: number,
) {
  const { members, origin } = market.basket as Basket;
  const [at, next] = [row * members.length, (row + 1) * members.length];
  const { volatility, correlations } = readsRisk(config) ? risksOf(market, needsCorrelations(config)) : NO_RISKS;
  const steps: { step: AllocationStep; weight: number }[] = [];
  const allocator = new Allocator(config, members.length, rowsAYearOf(market), (step, { [member]: weight }) => {
    const before = steps.at(-1)?.weight;
    // The weights of the row before were kept as float32.
    if (before === undefined || Math.abs(weight - before) > 1e-5 * Math.abs(before)) steps.push({ step, weight });
  });
  if (row > 0) allocator.weights.set(weights.subarray(at - members.length, at));
  [allocator.usual.volatility, allocator.usual.rows] = (usualBefore.get(weights) as Float64Array).subarray(2 * row);
  const isListed = Uint8Array.from(members, (one) => +isListedAt(one, origin + row));
  allocator.step(positions.subarray(at, next), volatility.subarray(at, next), isListed, correlations[row] ?? null);
  return { steps, volatility: volatility.at(at + member) ?? null };
}
