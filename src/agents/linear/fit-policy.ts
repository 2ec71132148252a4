// From forecasts to a policy: how far to believe them, how much to hold, and how to trade them after costs.
import { barsPerYear } from '../../market/calendar';
import type { Rows } from '../../market/ranges';
import type { SolverInput } from '../agent';
import { dot, shrunk } from './evidence';
import { forecastsOf, type Path, totalOf } from './path';
import type { TraderParts } from './policy';
import type { ScaledRewards } from './rewards';
import { fitTrader, tradeThrough } from './trader';

/** The trader has few weights, and learns them from the latest bars, whose costs and volatility are most like tomorrow's. */
export const MOST_TRADER_BARS = 60_000;
/** How far a forecast's real profit is thought beforehand to differ from what it foretells, as a fraction of that. */
const MISCALIBRATION = 0.4;
/** The prior odds that the market has a drift worth holding. */
const DRIFT_ODDS = 0.05;
/** A sure edge is held at this fraction of a full position, so that its strong moments are not cut off. */
const USUAL_POSITION = 0.35;
/** A stronger edge is held in full from this annual Sharpe ratio on. */
const FULL_POSITION_SHARPE = 12;
/** The position is in full proportion from this t-statistic on, and falls with its square below it. */
const SURE = 3;
/** With less than this t-statistic to expect after costs, it stays flat. */
const WORTH_TRADING = 0.7;
/** Where it learned from only some of the bars, its real rewards over all of them must have this one. */
const BORNE_OUT = 1.5;
/** At this t-statistic the trader is paid half by real rewards and half by their forecast, which has no noise to fit. */
const REAL_REWARDS_FROM = 20;

/** The LSTM's part in the forecast, and the part of the linear path's that it leaves. */
export interface Blend {
  lean: Float32Array;
  ofLean: number;
  ofPath: number;
}

/** @param path in units of reward */
export function fitPolicy(
  input: SolverInput,
  rewards: ScaledRewards,
  path: Path,
  fitted: Rows,
  blend?: Blend,
): TraderParts {
  const { market, features, settings } = input;
  const rows = { start: Math.max(fitted.start, fitted.end - MOST_TRADER_BARS), end: fitted.end };
  const [bars, allBars] = [rows.end - rows.start, fitted.end - fitted.start];
  const real = rewards.reward.subarray(rows.start, rows.end);
  const noise = Math.sqrt(dot(real, real) / bars) || 1;

  // The path may have been fitted to rewards with their tails pulled in. Where the tails take the profit back, so is it.
  const forecasts = forecastsOf(path, features, rows);
  const scales = forecasts.map((forecast) => {
    const prior = (noise / MISCALIBRATION) ** 2;
    const believed = (prior + dot(forecast, real)) / (prior + dot(forecast, forecast));
    return (blend?.ofPath ?? 1) * Math.max(0, Math.min(1.2, believed));
  });
  const sum = rewards.reward.subarray(fitted.start, fitted.end).reduce((total, reward) => total + reward, 0);
  const drift = (noise * shrunk(sum / noise / Math.sqrt(allBars), DRIFT_ODDS)) / Math.sqrt(allBars);
  forecasts.push(new Float32Array(bars).fill(1), blend?.lean.slice(rows.start, rows.end) ?? new Float32Array(bars));
  scales.push((blend?.ofPath ?? 1) * drift, blend?.ofLean ?? 0);
  forecasts.forEach((forecast, k) => forecast.forEach((value, i) => (forecast[i] = value * scales[k])));

  const expected = totalOf(forecasts, bars);
  const deviation = Math.sqrt(dot(expected, expected) / bars);
  const t = (deviation / noise) * Math.sqrt(allBars);
  const sharpe = (deviation / noise) * Math.sqrt(barsPerYear(market));
  const position = Math.max(USUAL_POSITION, sharpe / FULL_POSITION_SHARPE) * Math.min(1, t / SURE) ** 2;
  const flat = { terms: [], termWeights: [], sizing: rewards.sizing, bias: 0, ofLean: 0, band: 0, boldness: 0 };
  if (!(t > WORTH_TRADING)) return flat;

  const ofReal = t ** 2 / (t ** 2 + REAL_REWARDS_FROM ** 2);
  const paid = expected.map((value, i) => value + ofReal * (real[i] - value));
  const [aversion, { rules }, { longOnly, trainingFee: feeFactor }] = [deviation / position, market, settings];
  const task = { rows, rewards, rules, longOnly, forecasts, paid, aversion, feeFactor };
  const { weights, net, risk } = fitTrader(task, deviation);
  if (!(net / noise / Math.sqrt((risk * bars) / allBars) > WORTH_TRADING)) return flat;

  const gains = scales.map((scale, k) => scale * weights[k]);
  const termWeights = path.terms.map((_, i) =>
    path.effects.reduce((total, effect, k) => total + gains[k] * effect[i], 0),
  );
  const [ofDrift, ofLean] = gains.slice(-2);
  const bias = ofDrift - dot(termWeights, path.means);
  if (allBars > bars && !blend) {
    // The trader saw only the latest bars, and may have fitted their luck.
    const [forecast] = forecastsOf({ ...path, effects: [termWeights] }, features, fitted);
    const all = {
      rows: fitted,
      forecasts: [forecast.map((value) => value + ofDrift)],
      paid: rewards.reward.subarray(fitted.start, fitted.end),
    };
    const proof = tradeThrough({ ...task, ...all }, Float64Array.of(1, weights[gains.length]));
    if (!(proof.net / noise / Math.sqrt(proof.risk) > BORNE_OUT)) return flat;
  }
  return { ...flat, terms: path.terms, termWeights, bias, ofLean, band: weights[gains.length], boldness: 1 / aversion };
}

/** Bold enough that nearly every position is a whole one. */
const WHOLE_POSITIONS = 100;
/** The bands that are tried, as multiples of the mean cost of a fill. */
const COST_MULTIPLES = [0.5, 0.7, 0.85, 1, 1.2, 1.5];

/** The LSTM alone. Its lean counts what later bars will earn, so it changes side when that outweighs the cost. */
export function followLean(
  { market: { rules }, settings: { longOnly, trainingFee: feeFactor } }: SolverInput,
  rewards: ScaledRewards,
  lean: Float32Array,
  rows: Rows,
): TraderParts {
  const [forecast, paid, costs] = [lean, rewards.reward, rewards.cost].map((values) =>
    values.subarray(rows.start, rows.end),
  );
  const cost = Math.max(0, (feeFactor * costs.reduce((sum, value) => sum + value, 0)) / costs.length);
  const task = {
    rows,
    rewards,
    rules,
    longOnly,
    forecasts: [forecast],
    paid,
    aversion: 1 / WHOLE_POSITIONS,
    feeFactor,
  };
  const { band } = COST_MULTIPLES.map((multiple) => multiple * cost)
    .map((band) => ({ band, net: tradeThrough(task, Float64Array.of(1, band)).net }))
    .reduce((best, next) => (next.net > best.net ? next : best));
  return { terms: [], termWeights: [], sizing: rewards.sizing, bias: 0, ofLean: 1, band, boldness: WHOLE_POSITIONS };
}
