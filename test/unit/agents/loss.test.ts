// The hand-written output gradients, against TF.js autodiff of the losses as they are stated.
import * as tf from '@tensorflow/tfjs';
import { expect, test } from 'vitest';
import { a3cUpdate } from '../../../src/agents/a3c/update';
import { ppoReport, ppoUpdate } from '../../../src/agents/ppo/update';
import { qLearningUpdate } from '../../../src/agents/q-learning/update';
import { prepare, REWARD, STEPS as STEPS_TOTAL } from '../../../src/agents/neural/state';
import { Shard } from '../../../src/agents/neural/shard';
import { FILL_COST, LONG_PNL, PNL_COLUMNS, SHORT_PNL } from '../../../src/agents/pnl-table';
import { REWARD_MEMORY, REWARDS } from '../../../src/agents/reward';
import { stepUnderStops } from '../../../src/agents/stopped-policy';
import { buildFeatures } from '../../../src/features/table';
import { resolveSettings } from '../../../src/simulation/resolve';
import { simulateMarket } from '../../../src/market/simulated';
import { Arena } from '../../../src/nn/arena';
import { applyGradients, createParameters } from '../../../src/nn/optimiser';
import { SimdNetwork } from '../../../src/nn/simd/network';
import { runLedger } from '../../../src/trading/ledger';
import { instrument, marketOf, PLANTED_COSTS } from '../../support/markets';

tf.env().set('PROD', true);
const STEPS = 30;

/** One worker's first rollouts, with weights large enough that the actions are far from equally likely. */
function play(given, rounds = 1, adjust?, rule?) {
  const market = marketOf(simulateMarket('trend', 1, 4000).bars);
  const train = { start: 0, end: 4000 };
  const { settings, accounting: account } = resolveSettings({
    given: { ...PLANTED_COSTS, workers: 1, rollout: STEPS, depth: 2, caution: 0, ...given },
    instrument,
  });
  const features = buildFeatures(market, ['return', 'range'], train).table;
  const training = prepare(
    'test',
    settings.critic === 'state' ? 1 : 3,
    { settings, market, account, features, train, validation: train, startFrom: null },
    1,
  );
  training.parameters.weights.forEach((weight, i, weights) => (weights[i] = 4 * weight));
  adjust?.(training);
  const network = new SimdNetwork(new Arena(training.arena), {
    spec: training.spec,
    batch: 1,
    steps: STEPS + 1,
    learning: true,
  });
  const shard = new Shard(
    training,
    training.shards[0],
    network,
    rule ?? (settings.critic === 'state' ? a3cUpdate : qLearningUpdate),
  );
  for (let round = 0; round < rounds; round++) shard.rollOut(round);
  const rows = ({ data, stride }, count, width) =>
    Array.from({ length: count }, (_, row) => Array.from(data.subarray(row * stride, row * stride + width)));
  return { training, network, rows, shard, worker: shard.rollouts[0] };
}

function expectGradients({ network, rows, training }, loss) {
  const outputs = [
    tf.tensor(rows(network.logits, STEPS, 3)),
    tf.tensor(rows(network.values, STEPS, training.spec.values)),
  ];
  const written = [rows(network.logitGradients, STEPS, 3), rows(network.valueGradients, STEPS, training.spec.values)];
  tf.grads(loss)(outputs).forEach((gradient, output) => {
    expect(gradient.abs().max().arraySync()).toBeGreaterThan(0.01);
    expect(gradient.sub(written[output]).abs().max().arraySync()).toBeLessThan(1e-5);
  });
}

test("A3C's loss", () => {
  const played = play({ critic: 'state', gamma: 0.8, entropy: 0.01 });
  const { worker, network, rows } = played;
  const seen = rows(network.values, STEPS + 1, 1).flat();
  const returns = seen
    .slice(0, STEPS)
    .map((_, step) =>
      worker.rewards
        .slice(step)
        .reduce((sum, reward, ahead) => sum + 0.8 ** ahead * reward, 0.8 ** (STEPS - step) * seen[STEPS]),
    );
  const advantages = tf.sub(returns, seen.slice(0, STEPS));
  expectGradients(played, (logits, values) => {
    const logP = tf.logSoftmax(logits);
    const chosen = logP.mul(tf.oneHot(Array.from(worker.actions), 3)).sum(1);
    const entropy = logP.exp().mul(logP).sum().neg();
    return values
      .flatten()
      .sub(returns)
      .square()
      .sum()
      .mul(0.25)
      .sub(chosen.mul(advantages).sum())
      .sub(entropy.mul(0.01));
  });
});

test("PPO's loss and readings, once an update has moved the policy past the clip range", () => {
  const given = { critic: 'state', gamma: 0.9, gaeLambda: 0.7, entropy: 0.05, clipRange: 0.2, updateEpochs: 2 };
  const played = play(given, 2, undefined, ppoUpdate);
  const { worker, network, rows, training, shard } = played;
  const [seen, rewards] = [rows(network.values, STEPS + 1, 1).flat(), [...worker.rewards]];
  const errors = rewards.map((reward, step) => reward + 0.9 * seen[step + 1] - seen[step]);
  const estimates = errors.map((_, step) =>
    errors.slice(step).reduce((sum, error, ahead) => sum + 0.63 ** ahead * error, 0),
  );
  const returns = tf.add(estimates, seen.slice(0, STEPS));
  // Less the payoffs of short, flat and long, each weighted by its probability times the squared length of its score.
  const advantages = estimates.map((estimate, step) => {
    const p = [...worker.probabilities.subarray(3 * step, 3 * step + 3)];
    const weights = p.map((own, a) => own * p.reduce((sum, other, b) => sum + (Number(a === b) - other) ** 2, 0));
    const [short, long] = [SHORT_PNL, LONG_PNL].map(
      (slot) => training.reward.pnl[PNL_COLUMNS * (worker.firstBar + step) + slot],
    );
    return estimate - (weights[0] * short + weights[2] * long) / (weights[0] + weights[1] + weights[2]);
  });
  const chosen = (logits) =>
    tf
      .logSoftmax(logits)
      .mul(tf.oneHot(Array.from(worker.actions), 3))
      .sum(1);
  const [before, gradient] = [rows(network.logits, STEPS, 3), [...training.shards[0].gradient]];

  // With the same weights, an epoch sees what the rollout saw: its inputs, and the memory that it began with.
  shard.replay(1);
  expect(rows(network.logits, STEPS, 3)).toEqual(before);
  expect([...training.shards[0].gradient]).toEqual(gradient);

  const [{ totals }, cases] = [training.shards[0], new Set()];
  for (const update of [1, 2, 3]) {
    totals.fill(0);
    training.parameters.weights.forEach((weight, i, weights) => (weights[i] = weight + 0.5 * Math.sin(update * i * i)));
    shard.replay(1);
    const ratioOf = (logits) => chosen(logits).sub(chosen(before)).exp();
    expectGradients(played, (logits, values) => {
      const [ratio, logP] = [ratioOf(logits), tf.logSoftmax(logits)];
      const surrogate = tf.minimum(ratio.mul(advantages), ratio.clipByValue(0.8, 1.2).mul(advantages)).sum();
      const entropy = logP.exp().mul(logP).sum().neg();
      return values.flatten().sub(returns).square().sum().mul(0.25).sub(surrogate).sub(entropy.mul(0.05));
    });

    const ratios: number[] = ratioOf(rows(network.logits, STEPS, 3)).arraySync();
    ratios.forEach((ratio, step) => cases.add(`${advantages[step] > 0} ${ratio > 1.2} ${ratio < 0.8}`));
    const readings = ppoReport((slot) => (slot === STEPS_TOTAL ? STEPS : totals[slot]));
    expect(readings.clipFraction).toBe(ratios.filter((ratio) => Math.abs(ratio - 1) > 0.2).length / STEPS);
    expect(readings.approxKl).toBeCloseTo(tf.mean(ratios.map((ratio) => ratio - 1 - Math.log(ratio))).arraySync(), 5);
  }
  expect(cases.size, 'each sign of advantage, under, inside and over the range').toBe(6);
});

test("PPO's explained variance is that of the rollout's returns", () => {
  const { worker, network, rows, training } = play({ critic: 'state', gamma: 0 }, 1, undefined, ppoUpdate);
  const variance = (values) => tf.moments(values).variance.arraySync() as number;
  const errors = tf.sub([...worker.rewards], rows(network.values, STEPS, 1).flat());
  const { explainedVariance } = ppoReport((slot) => training.shards[0].totals[slot]);
  expect(explainedVariance).toBeCloseTo(1 - variance(errors) / variance([...worker.rewards]), 5);
});

test.each([
  ['A3C', a3cUpdate],
  ['PPO', ppoUpdate],
])(
  "%s's rewards under a stop are the ledger's from one rollout to the next, and it sees that it is flat",
  (_, rule) => {
    const mostlyLong = ({ parameters: { weights }, spec }) => {
      weights.fill(0);
      weights[weights.length - (spec.recurrent[0] + 1) - 1] = 3.5;
    };
    const given = { critic: 'state', trailingStop: '3atr', takeProfit: '5atr' };
    const { training, shard, worker, network, rows } = play(given, 0, mostlyLong, rule);
    const [wanted, seen, rewards] = [[], [], []];
    for (let round = 0; round < 40; round++) {
      shard.rollOut(round);
      wanted.push(...worker.actions.map((action) => action - 1));
      seen.push(...rows(network.inputs, STEPS, 6).map((input) => input[5]));
      rewards.push(...worker.rewards);
    }
    // The same actions, ordered as a trained model's are.
    const rowsPlayed = { start: 0, end: wanted.length + 1 };
    const [queue, outputs] = [[...wanted, 0], new Float32Array(0)];
    const { market, account, features } = training;
    const { positions } = stepUnderStops(
      { step: () => queue.shift(), outputs },
      market,
      account,
      [features],
      rowsPlayed,
      true,
    );
    const ledger = runLedger(market, account, positions, rowsPlayed);
    expect(ledger.trades.filter(({ exitReason }) => exitReason === 'trailing-stop').length).toBeGreaterThan(10);
    expect(seen).toEqual([...ledger.units.subarray(0, seen.length)].map(Math.sign));
    expect(seen.filter((held, bar) => held === 0 && wanted[bar - 1] === 1).length).toBeGreaterThan(10);
    expect(rewards.reduce((sum, reward) => sum + reward) * training.reward.unit).toBeCloseTo(ledger.netProfit, 6);
  },
);

test.each(['drawdown', 'sharpe'])('the %s reward that is plotted is the one that is learned from', (reward) => {
  const [plain, { worker, training }] = ['profit', reward].map((reward) =>
    play({ critic: 'state', gamma: 0, reward, rewardWindow: 10 }, 1, undefined, ppoUpdate),
  );
  const memory = new Float64Array(REWARD_MEMORY);
  const rewards = plain.worker.rewards.map((profit) => REWARDS[reward](profit, memory, training.settings));
  expect(rewards).not.toEqual(plain.worker.rewards);
  worker.trajectory.returns.forEach((target, step) => expect(target).toBeCloseTo(rewards[step], 5));
  expect(training.shards[0].totals[REWARD]).toBeCloseTo(
    rewards.reduce((sum, each) => sum + each),
    9,
  );
});

test("Q-learning's loss", () => {
  const played = play({ gamma: 0.9, entropy: 0.2, caution: 3 });
  const { worker, network, rows, training } = played;
  const seen = rows(network.values, STEPS + 1, 3);
  const pnlAt = (step, slot) => training.reward.pnl[PNL_COLUMNS * step + slot];
  const worth = (step, held) =>
    seen[step].map((value, action) => value - pnlAt(step, FILL_COST) * Math.abs(action - 1 - held));
  const steps = [...Array(STEPS).keys()];
  const targets = tf.tensor(
    steps.map((step) =>
      [pnlAt(step, SHORT_PNL), 0, pnlAt(step, LONG_PNL)].map(
        (earned, a) => earned - (3 / Math.sqrt(4000)) * Math.abs(a - 1) + 0.9 * Math.max(...worth(step + 1, a - 1)),
      ),
    ),
  );
  const centred = targets.sub(targets.mean(1, true));
  const better = tf.softmax(
    tf.div(
      steps.map((step) => worth(step, worker.held[1 + step])),
      0.2,
    ),
  );
  expectGradients(played, (logits, values) =>
    values.sub(centred).square().sum().mul(0.25).sub(tf.logSoftmax(logits).mul(better).sum().mul(0.1)),
  );
});

test("A3C's rewards are the ledger's profit, and a training fee changes only them", () => {
  for (const trainingFee of [1, 16]) {
    const { training, worker } = play({ critic: 'state', trainingFee });
    const ledger = runLedger(training.market, training.account, worker.held.subarray(2), { start: 0, end: STEPS + 1 });
    const rewards = worker.rewards.reduce((sum, reward) => sum + reward) * training.reward.unit;
    expect(ledger.fees).toBeGreaterThan(1);
    expect(rewards).toBeCloseTo(ledger.netProfit - (trainingFee - 1) * ledger.fees, 8);
  }
});

test('Q-learning plots the reward in its own targets, for the positions that it took', () => {
  const { training, worker } = play({ caution: 3, trainingFee: 2 });
  const pnlAt = (step, slot) => training.reward.pnl[PNL_COLUMNS * step + slot];
  const rewards = Array.from(worker.actions, (action: number, step) => {
    const earned = [pnlAt(step, SHORT_PNL), 0, pnlAt(step, LONG_PNL)][action];
    const cost = 2 * pnlAt(step, FILL_COST) * Math.abs(action - 1 - worker.held[1 + step]);
    return earned - (3 / Math.sqrt(4000)) * Math.abs(action - 1) - cost;
  });
  expect(new Set(worker.actions).size).toBe(3);
  expect(training.shards[0].totals[REWARD]).toBeCloseTo(
    rewards.reduce((sum, reward) => sum + reward),
    9,
  );
});

test('the repetition penalty is a training fee a step for each full thousand steps unchanged', () => {
  const alwaysFlat = ({ parameters: { weights }, spec }) => {
    weights.fill(0);
    weights[weights.length - (spec.recurrent[0] + 1) - 2] = 50;
  };
  const given = { critic: 'state', trainingFee: 16, repetitionPenalty: 1, quantity: 1 };
  const moneyAfter = (rounds) => {
    const { worker, training } = play(given, rounds, alwaysFlat);
    return worker.rewards[STEPS - 1] * training.reward.unit;
  };
  expect(moneyAfter(33)).toBeCloseTo(0, 9);
  expect(moneyAfter(34)).toBeCloseTo(-48, 4);
  expect(moneyAfter(67)).toBeCloseTo(-96, 4);
});

test('ten optimiser steps match RMSProp on the mean gradient, clipped to 40', () => {
  const arena = new Arena();
  const parameters = createParameters(arena, [0.5, -1, 2, 0, 0.25]);
  const parts = [arena.floats(5), arena.floats(5)];
  const [weights, squares] = [[...parameters.weights], [1, 1, 1, 1, 1]];
  for (let step = 1; step <= 10; step++) {
    parts.forEach((part, index) => part.forEach((_, i) => (part[i] = 20 * step * Math.sin(step + 3 * i + index))));
    const mean = weights.map((_, i) => (parts[0][i] + parts[1][i]) / 7);
    const clip = Math.min(1, 40 / Math.hypot(...mean));
    mean.forEach((gradient, i) => {
      squares[i] = 0.99 * squares[i] + 0.01 * (clip * gradient) ** 2;
      weights[i] -= (0.01 * clip * gradient) / Math.sqrt(squares[i] + 1e-6);
    });
    applyGradients(arena, parameters, parts, 7, { stepSize: 0.01, weightDecay: 0, follow: 1 });
  }
  weights.forEach((weight, i) => expect(parameters.weights[i]).toBeCloseTo(weight, 5));
});
