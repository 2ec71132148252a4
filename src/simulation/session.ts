// A strategy trading bars as they come. A backtest gives the same results faster, by taking each part over all the bars in turn.
import type { Policy, PolicyState } from '../agents/policy';
import { heldAfter, mayReenter, targetOrdered, watchedAccount } from '../agents/stopped-policy';
import { UserError } from '../contract/errors';
import type { Scale } from '../contract/members';
import type { AccountConfig } from '../contract/results';
import { hasStops } from '../contract/stops';
import { formatTime } from '../contract/time';
import { dateShiftOf } from '../contract/trading-dates';
import { columnsRead, streamOf } from '../features/catalogue';
import { standardise } from '../features/scaler';
import type { FeatureState, FeatureStream } from '../features/stream';
import { refuseBasket } from '../market/basket';
import { type Bar, blankBar, type Market, readBar, SOURCE_RULES } from '../market/bars';
import { TradingHours, type TradingHoursState } from '../market/trading-hours';
import { Account, type AccountState } from '../trading/account';
import { ImpactMeter, type ImpactState } from '../trading/impact';
import { type Trade, TradeLog } from '../trading/trade-log';
import { RangeMeter, type RangeState } from '../trading/true-range';
import { type VolatilityState, VolatilityTarget } from '../trading/volatility-target';
import { hashOf } from '../workspace/hash';
import { ensembleOf } from './decisions';
import type { Strategy } from './strategy';

/** What features read, and not the account. */
interface Extras extends Pick<Market, 'firstFactors'> {
  volume: number;
  /** Where that is adjusted for splits. Impact and formulas read this. */
  writtenVolume?: number;
  /** One left out is an empty cell. */
  columns: Record<string, number>;
}

/** A bar from a feed. Of its `rules`, only those of `SOURCE_RULES` are read. */
export type FeedBar = Pick<Bar, 'time' | 'open' | 'high' | 'low' | 'close'> & Partial<Bar & Extras>;

/** Every instrument's bar that closed at one time. A session trades one instrument so far. */
export type Slice = readonly FeedBar[];

/** What a session did at a bar. */
export interface Decision {
  time: number;
  /** The policy's target at this close, and its outputs. They go on after ruin. After a stop the target is 0, until the policy has a new one. */
  position: number;
  outputs: number[];
  /** The open trade's levels for the next bar, adjusted. */
  stop: number | null;
  target: number | null;
  /** After any fill at this close. */
  units: number;
  equity: number;
  /** The trades that ended in this bar, and the one still open, valued at this close. */
  closedTrades: Trade[];
  openTrade: Trade | null;
  isRuined: boolean;
}

/** All that a session remembers. It survives JSON, and does not grow with the bars seen. */
export interface SessionState {
  /** Names the model and settings that it is the state of. */
  key: string;
  hours: TradingHoursState | null;
  volatility: VolatilityState | null;
  impact: ImpactState;
  ranges: RangeState;
  account: AccountState;
  watched: AccountState | null;
  openTrade: Trade | null;
  features: FeatureState;
  policy: PolicyState;
  position: number;
}

export interface SessionParts extends Pick<Market, 'instrument' | 'interval' | 'dateShift'> {
  key: string;
  /** The dataset's extra columns. */
  columns: string[];
  features: FeatureStream;
  /** One for each of the policy's features. They take the stream's in turn, and again for each member of an ensemble. */
  scaler: Scale[];
  policy: Policy;
  /** Whether the policy learned under stops, and so may enter again one bar after one. */
  reenters: boolean;
  account: AccountConfig;
}

export class Session {
  private readonly hours: TradingHours | null;
  private readonly volatility: VolatilityTarget | null;
  private readonly impact = new ImpactMeter();
  private readonly ranges = new RangeMeter();
  private readonly log = new TradeLog();
  private readonly account: Account;
  /** The account whose stops the policy sees; null where there are none. */
  private readonly watched: Account | null;
  /** The policy's last target. */
  private position = 0;

  constructor(private readonly parts: SessionParts) {
    this.hours = TradingHours.of(parts);
    this.volatility = VolatilityTarget.of(parts.account, parts.interval);
    this.account = new Account(parts.account, parts.interval, this.log);
    this.watched = hasStops(parts.account) ? watchedAccount(parts.account, parts.interval) : null;
  }

  onBar(slice: Slice): Decision {
    const { account, watched, parts } = this;
    const bar = this.admit(slice);

    // Fill the order that was waiting, and mark the position to the close.
    bar.impact = this.impact.update(bar.close, bar.writtenVolume ?? bar.volume);
    const { atr, wickless } = this.ranges.update(bar.open, bar.high, bar.low, bar.close);
    Object.assign(bar, { atr, wickless });
    const own = heldAfter(account, bar, this.position);
    const held = watched ? heldAfter(watched, bar, this.position) : own;

    const wanted = Math.fround(parts.policy.step(this.featuresOf(bar), held, bar.rules));

    // The account sizes the order when it fills it.
    bar.scale = this.volatility?.update(bar.time, bar.close) ?? 1;
    this.position = watched ? targetOrdered(watched, bar, wanted, parts.reenters) : wanted;
    account.placeOrder(bar, this.position);
    return {
      time: bar.time,
      position: this.position,
      outputs: [...parts.policy.outputs],
      ...account.levels,
      units: account.state.units,
      equity: parts.account.capital + account.netProfit,
      closedTrades: this.log.closed.splice(0),
      openTrade: account.openTrade,
      isRuined: account.state.ruin !== null,
    };
  }

  save(): SessionState {
    return structuredClone({
      key: this.parts.key,
      hours: this.hours?.state ?? null,
      volatility: this.volatility?.state ?? null,
      impact: this.impact.state,
      ranges: this.ranges.state,
      account: this.account.state,
      watched: this.watched?.state ?? null,
      openTrade: this.log.open,
      features: this.parts.features.save(),
      policy: this.parts.policy.save(),
      position: this.position,
    });
  }

  restore(saved: SessionState): void {
    const { key, hours, volatility, impact, ranges, account, watched, openTrade, features, policy, position } =
      structuredClone(saved);
    if (key !== this.parts.key) throw new UserError('session-state-differs');
    if (this.hours && hours) this.hours.state = hours;
    if (this.volatility && volatility) this.volatility.state = volatility;
    this.impact.state = impact;
    this.ranges.state = ranges;
    this.account.state = account;
    if (this.watched && watched) this.watched.state = watched;
    this.log.open = openTrade;
    this.parts.features.restore(features);
    this.parts.policy.restore(policy);
    this.position = position;
  }

  /** The slice's bar, with the rules of trading hours. A bar that is refused changes nothing. */
  private admit(slice: Slice): Bar & Extras {
    if (slice.length !== 1) throw new UserError('slice-size', { bars: slice.length });
    const given = Object.entries(slice[0]).filter(([, value]) => value !== undefined && value !== null);
    const bar: Bar & Extras = { ...blankBar(), volume: 0, columns: {}, ...Object.fromEntries(given) };
    bar.nextAdjustment = slice[0].nextAdjustment ?? bar.adjustment;
    if (!isPossible(bar)) throw new UserError('impossible-bar');
    if (bar.low <= 0) this.admitBelowZero();
    const { row, time: last } = this.account.state;
    // Only ticks may share a time.
    if (row >= 0 && (bar.time < last || (bar.time === last && this.parts.interval !== null)))
      throw new UserError('bar-out-of-order', { time: formatTime(bar.time), last: formatTime(last) });
    bar.rules &= SOURCE_RULES;
    if (this.hours) bar.rules = this.hours.rulesOf(bar.time, bar.rules);
    return bar;
  }

  private admitBelowZero(): void {
    const { account, features } = this.parts;
    if (account.quantity === null) throw new UserError('quantity-needed');
    if (account.costs.impact) throw new UserError('needs-prices-above-zero', { what: 'impact' });
    if (features.readsReturns) throw new UserError('needs-prices-above-zero', { what: 'features' });
  }

  private featuresOf(bar: Bar & Extras): Float32Array {
    const { features, scaler, columns, instrument, interval, dateShift } = this.parts;
    const one = (value: number): Float64Array => Float64Array.of(value);
    const [time, open, high, low, close, volume] = [bar.time, bar.open, bar.high, bar.low, bar.close, bar.volume].map(
      one,
    );
    const extra = new Map(columns.map((name) => [name, one(bar.columns[name] ?? NaN)]));
    const bars = { time, open, high, low, close, volume, columns: extra };
    const writtenVolume = one(bar.writtenVolume ?? bar.volume);
    const scale = { adjustment: one(bar.adjustment), writtenVolume, firstFactors: bar.firstFactors };
    const raw = [...features.update({ bars, ...scale, rules: null, instrument, interval, dateShift })];
    return Float32Array.from(scaler, (scale, i) => standardise(raw[i % raw.length][0], scale));
  }
}

/** One NaN would stay in every moving average for good. */
function isPossible({ time, open, high, low, close, volume, adjustment, nextAdjustment }: Bar & Extras): boolean {
  const isFinite = [time, open, high, low, close, volume, adjustment, nextAdjustment].every(Number.isFinite);
  const isInRange = low <= Math.min(open, close) && Math.max(open, close) <= high;
  return isFinite && isInRange && Math.min(adjustment, nextAdjustment) > 0 && volume >= 0;
}

/** A session that has seen no bar. */
export async function createSession(strategy: Strategy): Promise<Session> {
  const { model, dataset, accounting, policySettings } = strategy;
  refuseBasket(dataset);
  const { instrument, interval, columns } = dataset;
  const { weightsHash, features } = model.info;
  const scaler = model.members.flatMap((member) => member.scaler);
  return new Session({
    key: hashOf([weightsHash, features, scaler, policySettings, accounting, instrument, interval]),
    instrument,
    interval,
    dateShift: dateShiftOf(dataset),
    columns: [...new Set([...columns, ...columnsRead(features)])],
    features: streamOf(features, columns),
    scaler,
    policy: await ensembleOf(strategy),
    reenters: mayReenter(model.members),
    account: accounting,
  });
}

/** A stored bar, as a feed would give it. */
export function sliceAt(market: Market, row: number): Slice {
  const columns = Object.fromEntries([...market.bars.columns].map(([name, values]) => [name, values[row]]));
  return [
    {
      ...readBar(market, row),
      volume: market.bars.volume?.[row],
      writtenVolume: market.writtenVolume?.[row],
      columns,
      firstFactors: market.firstFactors,
    },
  ];
}
