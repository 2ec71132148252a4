// Each member's volatility, and the members' correlations. It reads only the closes so far, and no position.
import { DAY } from '../../contract/time';
import type { Basket, Market } from '../../market/bars';
import { YEAR } from '../../market/calendar';
import { type VolatilityState, VolatilityTarget } from '../volatility-target';
import { CorrelationMatrix } from './correlation';

/** A member takes part from this many bars on. */
const WARM_UP = 60;
/** A price that stands still for weeks is halted or pegged, and not safe. So volatility counts as at least this part of its mean. */
const LEAST_OF_USUAL = 0.3;
const USUAL_BARS = 5000;
/** Moves are sampled at each daily bar, or once in so many shorter ones. */
const SHORT_BARS_A_SAMPLE = 24;
/** Exchanges close hours apart, which hides a part of each day's common move. Over five days it shows. */
const SAMPLES_A_MOVE = 5;
const [MEMORY, FEWEST_SAMPLES] = [500, 60];
/** In samples: a month of days, or longer where the work, which grows with the cube of the members, would be felt. */
const renewEvery = (members: number): number => Math.max(21, Math.ceil(members / 8));
/** In standard deviations. */
const MOST_MOVE = 5;

export interface RiskState {
  meters: VolatilityState[];
  /** The volatilities, the usual ones, the products and then the moves. */
  lists: number[][];
  factor: number[] | null;
  rows: number;
}

export class RiskModel {
  /** Annual. It is 0 for a member that takes no part. */
  readonly volatility: Float64Array;
  /** Null until enough has been seen. */
  correlation: CorrelationMatrix | null = null;
  private readonly meters: VolatilityTarget[];
  private readonly usual: Float64Array;
  /** The members' moves in each of the latest samples, and the fading sums of their products, as a lower triangle. */
  private readonly moves: Float64Array[];
  private readonly products: Float64Array;
  private readonly rowsASample: number;
  private rows = 0;

  constructor(
    members: number,
    private readonly interval: number,
  ) {
    const sizing = { volTarget: 1, maxLeverage: Infinity };
    this.meters = Array.from({ length: members }, () => VolatilityTarget.of(sizing, interval) as VolatilityTarget);
    [this.volatility, this.usual, ...this.moves] = Array.from(
      { length: 2 + SAMPLES_A_MOVE },
      () => new Float64Array(members),
    );
    this.products = new Float64Array((members * (members + 1)) / 2);
    this.rowsASample = interval >= DAY ? 1 : SHORT_BARS_A_SAMPLE;
  }

  onBar(member: number, time: number, close: number): void {
    const { volatility, usual } = this;
    const meter = this.meters[member];
    if (volatility[member] > 0) {
      const move = (close / meter.state.close - 1) / (volatility[member] * Math.sqrt(this.interval / YEAR));
      this.moves[0][member] += Math.max(-MOST_MOVE, Math.min(MOST_MOVE, move));
    }
    // A price that has not moved yet was filled in backwards. Counted as calm days, it would make the first weights huge.
    if (meter.state.squares === 0 && close === meter.state.close) meter.state.bars = meter.state.elapsed = 0;
    const scale = meter.update(time, close);
    if (scale === 0 || meter.state.bars < WARM_UP) return;
    const span = usual[member] > 0 ? Math.min(USUAL_BARS, meter.state.bars + 1 - WARM_UP) : 1;
    usual[member] += (1 / scale - usual[member]) / span;
    // The floor moves at every bar, and must not resize the position at every bar.
    const floor = LEAST_OF_USUAL * usual[member];
    if (1 / scale >= floor) volatility[member] = 1 / scale;
    else if (Math.abs(volatility[member] / floor - 1) > 0.1) volatility[member] = floor;
  }

  onEnd(member: number): void {
    this.volatility[member] = 0;
  }

  /** Call it once every member has had its bar of a row. */
  onRow(): void {
    if (++this.rows % this.rowsASample !== 0) return;
    const { moves, products } = this;
    const move = moves[0].map((_, member) => moves.reduce((sum, sample) => sum + sample[member], 0));
    for (let i = 0, at = 0; i < move.length; i++)
      for (let j = 0; j <= i; j++, at++) products[at] += move[i] * move[j] - products[at] / MEMORY;
    moves.unshift((moves.pop() as Float64Array).fill(0));
    const samples = this.rows / this.rowsASample - Math.ceil(WARM_UP / this.rowsASample);
    if (samples >= FEWEST_SAMPLES && (samples - FEWEST_SAMPLES) % renewEvery(move.length) === 0)
      this.correlation = CorrelationMatrix.of(products, move.length);
  }

  private get lists(): Float64Array[] {
    return [this.volatility, this.usual, this.products, ...this.moves];
  }

  save(): RiskState {
    const { meters, lists, correlation, rows } = this;
    const factor = correlation && [...correlation.factor];
    return { meters: meters.map(({ state }) => state), lists: lists.map((list) => [...list]), factor, rows };
  }

  restore({ meters, lists, factor, rows }: RiskState): void {
    this.meters.forEach((meter, member) => (meter.state = meters[member]));
    this.lists.forEach((list, index) => list.set(lists[index]));
    this.correlation = factor && new CorrelationMatrix(Float32Array.from(factor), meters.length);
    this.rows = rows;
  }
}

/** What the risk model said at each close of a basket. */
export interface Risks {
  /** A row for each of the basket's, and a column for each member. */
  volatility: Float32Array;
  correlations: (CorrelationMatrix | null)[];
}

function walk(market: Market, hasCorrelations: boolean): Risks {
  const [{ members, origin }, rows] = [market.basket as Basket, market.bars.time.length];
  const model = new RiskModel(members.length, market.interval ?? DAY);
  const risks: Risks = { volatility: new Float32Array(rows * members.length), correlations: [] };
  const next = new Int32Array(members.length);
  for (let row = 0; row < rows; row++) {
    for (let member = 0; member < members.length; member++) {
      const { market: own, slots, end } = members[member];
      if (slots[next[member]] !== origin + row) continue;
      const bar = next[member]++;
      if (origin + row === end) model.onEnd(member);
      else model.onBar(member, own.bars.time[bar], own.bars.close[bar]);
    }
    risks.volatility.set(model.volatility, row * members.length);
    if (!hasCorrelations) continue;
    model.onRow();
    risks.correlations.push(model.correlation);
  }
  return risks;
}

/** A verdict sizes a dozen records on the same bars. */
const known = new WeakMap<Basket, Risks>();

/** @param needsCorrelations they take far longer than the volatilities */
export function risksOf(market: Market, needsCorrelations: boolean): Risks {
  const basket = market.basket as Basket;
  const cached = known.get(basket);
  const risks =
    cached && (cached.correlations.length > 0 || !needsCorrelations) ? cached : walk(market, needsCorrelations);
  known.set(basket, risks);
  return risks;
}
