// The default agent, after its LSTM has been trained by Q-learning (../q-learning/update.ts).
//
//   1. Rewards are put in units of the current volatility.
//   2. The linear path picks, from thousands of terms, the few that foretell the next reward. It sees edges too faint for the LSTM.
//   3. The recurrent trader learns to follow the forecast after costs (../linear/trader.ts).
//   4. The LSTM joins the path, or replaces it, if that does better on validation. It sees shapes that no term has.
import type { Rows } from '../../market/ranges';
import { runLedger } from '../../trading/ledger';
import type { Learned, SolverInput } from '../agent';
import { dictionaryOf } from '../linear/dictionary';
import { dot, shrunk } from '../linear/evidence';
import { type Blend, fitPolicy, followLean, MOST_TRADER_BARS } from '../linear/fit-policy';
import { forecastsOf, type Path, totalOf } from '../linear/path';
import { pack, type TraderDesign, type TraderParts, TraderPolicy } from '../linear/policy';
import { evenRewards, robustTarget } from '../linear/rewards';
import { scoresOf } from '../linear/screen';
import { fitSparsePath } from '../linear/sparse-path';
import { type NeuralDesign, NeuralPolicy } from '../neural/policy';

/** The prior odds that the LSTM adds anything, and the t-statistic under which it is left out. */
const [LSTM_ODDS, LEAST_PART] = [0.05, 1];

/**
 * The t-statistic on validation that it takes to replace a policy with this one. Between faint results a small lead is luck,
 * and the LSTM's larger positions would win on profit. Between strong ones, profit decides.
 */
const toReplace = (t: number): number => Math.max(3.5, t + Math.max(-0.25, 2 - 0.2 * t));

/** The trader looks no further back than this. */
const firstJudged = ({ train }: SolverInput): number => Math.max(train.start, train.end - MOST_TRADER_BARS);

/** The LSTM's lean at each bar, as it trades on its own. */
async function leansOf(input: SolverInput, { design, weights }: Learned<NeuralDesign>): Promise<Float32Array> {
  const policy = await NeuralPolicy.create(design, 'simd');
  const { end } = input.validation;
  const start = firstJudged(input);
  const leans = new Float32Array(end);
  let bar = start;
  const step: NeuralPolicy['step'] = (features, held, rules) => {
    const target = policy.step(features, held, rules);
    leans[bar++] = policy.lean;
    return target;
  };
  policy.decide(weights, input, { start, end }, { step, outputs: policy.outputs });
  return leans;
}

/** Regresses what the path leaves of the rewards on what it leaves of the lean. */
function blendOf(
  lean: Float32Array,
  forecast: Float32Array,
  reward: Float32Array,
  { start, end }: Rows,
): Blend | undefined {
  const [leans, real] = [lean, reward].map((values) => values.subarray(start, end));
  const shared = dot(leans, forecast) / (dot(forecast, forecast) || 1);
  const own = leans.map((value, i) => value - shared * forecast[i]);
  const [length, noise] = [Math.sqrt(dot(own, own)), Math.sqrt(dot(real, real) / real.length)];
  const t = shrunk(dot(own, real) / length / noise, LSTM_ODDS);
  if (!(t > LEAST_PART)) return undefined;
  const ofLean = (t * noise) / length;
  return { lean, ofLean, ofPath: Math.max(0, 1 - ofLean * shared) };
}

async function scoreOn(input: SolverInput, { design, weights }: Learned<TraderDesign>, rows: Rows) {
  const { positions } = (await TraderPolicy.create(design, 'simd')).decide(weights, input, rows);
  const { netProfit, equity } = runLedger(input.market, input.account, positions, rows);
  const changes = equity.subarray(1).map((value, bar) => value - equity[bar]);
  return { profit: netProfit, t: netProfit / Math.sqrt(dot(changes, changes)) || 0 };
}

export async function solver(input: SolverInput, learned: Learned | null) {
  const { names, scaler, features, train, validation } = input;
  const lstm = learned as Learned<NeuralDesign>;
  const rewards = evenRewards(input);

  const dictionary = dictionaryOf(names.map((name, i) => (scaler[i].deviation > 0 ? name : null)));
  const rest = { start: train.end, end: Math.max(train.end, validation.end) };
  const { target, noise } = robustTarget(rewards.reward, [train, rest]);
  const pathOf = (scores: Float64Array, rows: Rows): Path => {
    const path = fitSparsePath(dictionary, features, scores, rows);
    return { ...path, effects: path.effects.map((weights) => weights.map((weight) => noise * weight)) };
  };
  const trainScores = scoresOf(dictionary, features, target, train);
  const ofTrain = pathOf(trainScores, train);
  const ofBoth = (rows: Rows): Path =>
    pathOf(
      scoresOf(dictionary, features, target, rest).map((score, term) => score + trainScores[term]),
      rows,
    );

  // On the bars that it learned from, an overfitted LSTM would always win.
  if (validation.end === validation.start)
    return () => pack('lstm-rrl', fitPolicy(input, rewards, ofTrain, train), lstm);

  const forecast = totalOf(forecastsOf(ofTrain, features, validation), validation.end - validation.start);
  const lean = await leansOf(input, lstm);
  const blend = blendOf(lean, forecast, rewards.reward, validation);
  const pathOn = (rows: Rows): Path => (rows.end === train.end ? ofTrain : ofBoth(rows));
  const recipes: ((rows: Rows) => TraderParts)[] = [
    (rows) => fitPolicy(input, rewards, pathOn(rows), rows),
    ...(blend ? [(rows: Rows) => fitPolicy(input, rewards, pathOn(rows), rows, blend)] : []),
    () => followLean(input, rewards, lean, { start: firstJudged(input), end: train.end }),
  ];
  const tried = await Promise.all(
    recipes.map(async (recipe) => {
      const policy = pack('lstm-rrl', recipe(train), lstm);
      return { recipe, policy, ...(await scoreOn(input, policy, validation)) };
    }),
  );
  const best = tried.reduce((best, next) => (next.profit > best.profit && next.t > toReplace(best.t) ? next : best));
  return (rows: Rows): Learned<TraderDesign> =>
    rows.end === train.end ? best.policy : pack('lstm-rrl', best.recipe(rows), lstm);
}
