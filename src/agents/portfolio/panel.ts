// A basket's inputs and rewards, laid out for the kernel: members in groups of eight, and a cell for each group and row.
import { hasCode, UserError } from '../../contract/errors';
import type { AccountConfig } from '../../contract/results';
import { BarRule, type Market, rulesAt } from '../../market/bars';
import { YEAR } from '../../market/calendar';
import type { Rows } from '../../market/ranges';
import { Arena } from '../../nn/arena';
import { neutralise } from '../../trading/portfolio/allocation';
import { tradedInTraining } from '../../trading/portfolio/portfolio';
import { risksOf } from '../../trading/portfolio/risk-model';
import type { PanelInput } from '../agent';
import { FILL_COST, LONG_PNL, PNL_COLUMNS, pnlTableOf, SHORT_PNL } from '../pnl-table';
import { bounded, MOST_INPUT } from './policy';
import type { PortfolioSettings } from './settings';

const LANES = 8;
/** A cell's rows of lanes. The inputs follow, two to a lane. */
const [RATE, EARNED, CARRY, COST, INPUTS] = [0, 1, 2, 3, 4];
/** An input is kept as a whole number of steps, and the kernel reads that times 2^16. */
const STEP = MOST_INPUT / (2 ** 15 - 1);
const KERNEL_UNIT = STEP / 2 ** 16;
/** In a day's standard deviations, or a longer bar's. One wrong price or split would otherwise outweigh all the other bars. */
const MOST_EARNED = 25;
const DAYS_A_YEAR = 260;
/** A larger basket learns from its latest rows. */
const MOST_BYTES = 2 ** 31;

export const panelBytes = (cells: number, inputs: number): number =>
  Math.min(MOST_BYTES, 4 * cells * (INPUTS + Math.ceil(inputs / 2)));

interface Group {
  /** The row of its first cell. Before it, none of its members has begun. */
  first: number;
  cells: Float32Array;
  kept: Float32Array;
}

export class Panel {
  /** The rows on which some member can be traded. */
  readonly rows: Rows;
  private readonly arena = new Arena();
  private readonly groups: Group[] = [];
  private readonly inputs: number;
  private readonly twos: number;
  /** Floats from one cell to the next. */
  private readonly stride: number;
  private readonly least: number;
  private readonly theta: Float32Array;
  private readonly gradient: Float32Array;
  private readonly rewards: Float32Array;
  private readonly pulls: Float32Array;

  /** @param window the most rows that are traded at once */
  constructor(
    input: PanelInput<PortfolioSettings>,
    private readonly window: number,
  ) {
    const { market, settings, width } = input;
    const { members, origin } = market.basket;
    const end = market.bars.time.length;
    const { volatility } = risksOf(market, false);
    const fits = Math.floor(MOST_BYTES / panelBytes(LANES * Math.ceil(members.length / LANES), width));
    const start = Math.max(end - fits, Math.floor(volatility.findIndex(Boolean) / members.length));
    if (start < 0 || end - start < 2) throw new UserError('prices-never-move');
    this.rows = { start, end };
    const twos = Math.ceil(width / 2);
    [this.inputs, this.twos] = [width, twos];
    [this.stride, this.least] = [LANES * (INPUTS + twos), settings.longOnly ? 0 : -1];
    const sizes = [2 * twos + 1, LANES * (2 * twos + 1), LANES * window, window];
    [this.theta, this.gradient, this.rewards, this.pulls] = sizes.map((size) => this.arena.floats(size));

    // Members that begin together share a group, so that little of it is empty.
    const firstOf = (member: number): number => (members[member].slots[0] ?? Infinity) - origin;
    const order = [...members.keys()].filter((member) => firstOf(member) < end).sort((a, b) => firstOf(a) - firstOf(b));
    order.forEach((member, place) => {
      const first = Math.max(start, firstOf(member));
      if (place % LANES === 0) {
        const [cells, kept] = [(end - first) * this.stride, 2 * LANES * (window + 1)].map((n) => this.arena.floats(n));
        this.groups.push({ first, cells, kept });
      }
      this.fill(input, member, place, volatility);
    });
    this.share(input, order, volatility);
  }

  /** Writes a member's inputs, and what a position of one volatility earns and pays. */
  private fill(input: PanelInput<PortfolioSettings>, member: number, place: number, volatility: Float32Array): void {
    const { market, account, settings, width } = input;
    const { members, origin } = market.basket;
    const own = tradedInTraining(members[member].market, account, member);
    const { slots } = members[member];
    const table = tableOf(own.market, own.account);
    if (!table) return;
    const { pnl, unit } = table;
    const { data } = input.featuresOf(member);
    const { first, cells } = this.groups[Math.floor(place / LANES)];
    const halves = new Int16Array(cells.buffer, cells.byteOffset, 2 * cells.length);
    const most = MOST_EARNED / Math.sqrt(Math.min(DAYS_A_YEAR, YEAR / (market.interval ?? 1)));
    for (let bar = 0; bar < slots.length; bar++) {
      const row = slots[bar] - origin;
      if (row < first) continue;
      const at = (row - first) * this.stride + (place % LANES);
      cells[at + LANES * RATE] = 1 / settings.smoothing;
      for (let i = 0; i < width; i++)
        halves[2 * (at + LANES * (INPUTS + (i >> 1))) + (i & 1)] = Math.round(bounded(data[bar * width + i]) / STEP);
      const size = unit / account.capital / (volatility[row * members.length + member] || Infinity);
      const [long, short] = [pnl[PNL_COLUMNS * bar + LONG_PNL], pnl[PNL_COLUMNS * bar + SHORT_PNL]];
      const cost = settings.trainingFee * pnl[PNL_COLUMNS * bar + FILL_COST];
      // A session that ends flat closes the position, and opens it again.
      const roundTrip = rulesAt(own.market, bar) & BarRule.flatten ? 2 * cost : 0;
      cells[at + LANES * EARNED] = Math.max(-most, Math.min(most, (size * (long - short)) / 2));
      cells[at + LANES * CARRY] = size * (roundTrip - (long + short) / 2);
      cells[at + LANES * COST] = size * cost;
    }
  }

  /** Gives each row about the same risk, however many members it has, and hedges it if the portfolio is to be neutral. */
  private share({ market, account }: PanelInput, order: number[], volatility: Float32Array): void {
    const width = market.basket.members.length;
    const [earned, units] = [new Float64Array(order.length), new Float64Array(order.length)];
    for (let row = this.rows.start; row < this.rows.end; row++) {
      let count = 0;
      for (let place = 0; place < order.length; place++) {
        const { first, cells } = this.groups[Math.floor(place / LANES)];
        units[place] = 1 / (volatility[row * width + order[place]] || Infinity);
        earned[place] = row < first ? 0 : cells[(row - first) * this.stride + LANES * EARNED + (place % LANES)];
        if (units[place] > 0) count++;
      }
      if (account.portfolio.marketNeutral) neutralise(earned, units);
      const part = 1 / Math.sqrt(count || 1);
      for (let place = 0; place < order.length; place++) {
        const { first, cells } = this.groups[Math.floor(place / LANES)];
        if (row < first) break;
        const at = (row - first) * this.stride + (place % LANES);
        cells[at + LANES * EARNED] = part * earned[place];
        cells[at + LANES * CARRY] *= part;
        cells[at + LANES * COST] *= part;
      }
    }
  }

  /** Calls a kernel for each group that has begun by the end of these rows. */
  private each({ start, end }: Rows, run: (cells: number, bars: number, kept: number, offset: number) => void): void {
    for (const { first, cells, kept } of this.groups) {
      const from = Math.max(start, first);
      const address = cells.byteOffset + 4 * (from - first) * this.stride;
      if (from < end) run(address, end - from, kept.byteOffset + 8 * LANES, from - start);
    }
  }

  /** The portfolio's reward at each row of a window, which it enters flat. */
  trade(theta: ArrayLike<number>, window: Rows): Float64Array {
    const { arena, twos, least, rewards } = this;
    for (let i = 0; i < theta.length; i++) this.theta[i] = theta[i] * (i > 0 ? KERNEL_UNIT : 1);
    rewards.fill(0);
    this.each(window, (cells, bars, kept, offset) =>
      arena.kernels.portfolioForward(
        cells,
        bars,
        twos,
        this.theta.byteOffset,
        least,
        kept,
        rewards.byteOffset + 4 * LANES * offset,
      ),
    );
    return sumLanes(rewards, Math.min(this.window, window.end - window.start));
  }

  /** The gradient in theta of the sum of pull x reward, over the window that was last traded. */
  slopes(pulls: Float64Array, window: Rows): Float64Array {
    const { arena, inputs, twos, least, gradient } = this;
    this.pulls.set(pulls);
    gradient.fill(0);
    this.each(window, (cells, bars, kept, offset) =>
      arena.kernels.portfolioBackward(
        cells,
        bars,
        twos,
        least,
        kept,
        this.pulls.byteOffset + 4 * offset,
        gradient.byteOffset,
      ),
    );
    return sumLanes(gradient, inputs + 1).map((slope, i) => slope * (i > 0 ? KERNEL_UNIT : 1));
  }
}

function sumLanes(lanes: Float32Array, count: number): Float64Array {
  const sums = new Float64Array(count);
  for (let i = 0; i < count; i++) {
    let sum = 0;
    for (let lane = 0; lane < LANES; lane++) sum += lanes[LANES * i + lane];
    sums[i] = sum;
  }
  return sums;
}

/** Null for a member that has too few bars, or whose price never moves. It teaches nothing. */
function tableOf(market: Market, account: AccountConfig) {
  try {
    return pnlTableOf(market, account, { start: 0, end: market.bars.time.length });
  } catch (error) {
    if (hasCode(error, 'prices-never-move')) return null;
    throw error;
  }
}
