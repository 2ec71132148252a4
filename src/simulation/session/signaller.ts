// One instrument's bars to its target positions: its hours, its meters, its features and a policy's memory of it.
import type { Policy, PolicyState } from '../../agents/policy';
import { heldAfter, targetOrdered, watchedAccount } from '../../agents/stopped-policy';
import type { Scale } from '../../contract/members';
import type { AccountConfig } from '../../contract/results';
import { hasStops } from '../../contract/stops';
import type { Indicator } from '../../features/indicator';
import { standardise } from '../../features/scaler';
import { type FeatureState, FeatureStream } from '../../features/stream';
import { type Bar, type Market, SOURCE_RULES } from '../../market/bars';
import { TradingHours, type TradingHoursState } from '../../market/trading-hours';
import type { Account, AccountState } from '../../trading/account';
import { ImpactMeter, type ImpactState } from '../../trading/impact';
import { RangeMeter, type RangeState } from '../../trading/true-range';
import { type VolatilityState, VolatilityTarget } from '../../trading/volatility-target';

/** What all the instruments of a session share. */
export interface Decider {
  features: Indicator[];
  /** One for each of the policy's inputs. They take the features in turn, and again for each member of an ensemble. A rule has none. */
  scaler: Scale[] | null;
  policy: Policy;
  /** Whether the policy learned under stops, and so may enter again one bar after one. */
  reenters: boolean;
  account: AccountConfig;
}

export interface SignallerState {
  /** Of its latest bar. */
  time: number | null;
  hours: TradingHoursState | null;
  volatility: VolatilityState | null;
  impact: ImpactState;
  ranges: RangeState;
  watched: AccountState | null;
  features: FeatureState;
  policy: PolicyState;
  position: number;
}

export class Signaller {
  time: number | null = null;
  /** The policy's last target, with what it read and what else it gave. */
  position = 0;
  inputs: number[] = [];
  outputs: number[] = [];
  readonly features: FeatureStream;
  /** The account whose stops the policy sees. In a basket stops act on weights, and no policy hears of them. */
  readonly watched: Account | null;
  private readonly hours: TradingHours | null;
  private readonly volatility: VolatilityTarget | null;
  private readonly impact = new ImpactMeter();
  private readonly ranges = new RangeMeter();
  /** Instruments take turns with one policy, since each network has a WebAssembly memory of its own. */
  private memory: PolicyState;

  constructor(
    private readonly decider: Decider,
    clock: Pick<Market, 'instrument' | 'interval'>,
  ) {
    const { features, scaler, policy, account } = decider;
    const isAlone = !account.portfolio;
    this.features = new FeatureStream(features);
    this.hours = TradingHours.of(clock);
    this.volatility = isAlone ? VolatilityTarget.of(account, clock.interval) : null;
    this.watched = isAlone && scaler && hasStops(account) ? watchedAccount(account, clock.interval) : null;
    this.memory = policy.save();
  }

  /**
   * Decides some bars in turn, and returns their targets and their features.
   * @param barAt gives each as an account reads it. Its rules, ranges, impact and scale are filled in here
   */
  decide(block: Market, barAt: (row: number) => Bar): { positions: Float32Array; features: Float64Array[] } {
    const { scaler, policy, reenters } = this.decider;
    const { watched } = this;
    const features = this.features.updateAll(block);
    const positions = new Float32Array(block.bars.time.length);
    const inputs = new Float32Array(scaler?.length ?? features.length);
    const volume = block.writtenVolume ?? block.bars.volume;
    policy.restore(this.memory);
    for (let row = 0; row < positions.length; row++) {
      const bar = this.measure(barAt(row), volume?.[row] ?? 0);
      for (let i = 0; i < inputs.length; i++) {
        const value = features[i % features.length][row];
        inputs[i] = scaler ? standardise(value, scaler[i]) : value;
      }
      const held = watched ? heldAfter(watched, bar, this.position) : this.position;
      const wanted = Math.fround(policy.step(inputs, held, bar.rules));
      positions[row] = this.position = watched ? targetOrdered(watched, bar, wanted, reenters) : wanted;
    }
    this.memory = policy.save();
    this.inputs = features.map((values) => values[positions.length - 1]);
    this.outputs = [...policy.outputs];
    return { positions, features };
  }

  private measure(bar: Bar, volume: number): Bar {
    this.time = bar.time;
    bar.rules &= SOURCE_RULES;
    if (this.hours) bar.rules = this.hours.rulesOf(bar.time, bar.rules);
    bar.impact = this.impact.update(bar.close, volume);
    const { atr, wickless } = this.ranges.update(bar.open, bar.high, bar.low, bar.close);
    bar.atr = atr;
    bar.wickless = wickless;
    // The account sizes the order when it fills it.
    bar.scale = this.volatility?.update(bar.time, bar.close) ?? 1;
    return bar;
  }

  /** It shares memory with the signaller. */
  save(): SignallerState {
    return {
      time: this.time,
      hours: this.hours?.state ?? null,
      volatility: this.volatility?.state ?? null,
      impact: this.impact.state,
      ranges: this.ranges.state,
      watched: this.watched?.state ?? null,
      features: this.features.save(),
      policy: this.memory,
      position: this.position,
    };
  }

  restore({ time, hours, volatility, impact, ranges, watched, features, policy, position }: SignallerState): void {
    if (this.hours && hours) this.hours.state = hours;
    if (this.volatility && volatility) this.volatility.state = volatility;
    if (this.watched && watched) this.watched.state = watched;
    this.impact.state = impact;
    this.ranges.state = ranges;
    this.features.restore(features);
    [this.time, this.memory, this.position] = [time, policy, position];
  }
}
