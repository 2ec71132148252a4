import { beforeAll, describe, expect, test } from 'vitest';
import { simulateMarket } from '../../../src/market/simulated';
import { layoutOf } from '../../../src/nn/spec';
import { decide } from '../../../src/simulation/decisions';
import { createStrategy } from '../../../src/simulation/strategy';
import { datasetOf, fit, FREE, instrument, marketOf, PLANTED_COSTS } from '../../support/markets';
import { announced, positionOn } from '../../support/signal-markets';
import { stopAfter, temporaryWorkspace } from '../../support/workspace';

const { run, cli, addDataset } = temporaryWorkspace();
const { bars } = simulateMarket('trend', 1, 6000);
const BRIEF = { ...PLANTED_COSTS, steps: 20_000 };

beforeAll(async () => {
  await addDataset('trend', bars, { simulated: true });
  await addDataset('future', bars, { instrument: { ...instrument, lot: 0.1 } });
});

describe('where one kind of rise begins with a dip', () => {
  const market = announced(
    {
      clean: (random) => ({ move: 30 + 5 * random.normal() }),
      falling: (random) => ({ move: -30 + 5 * random.normal() }),
      dipping: (random) => ({ move: 30 + 5 * random.normal(), dip: 80 }),
    },
    12_000,
  );
  const settings = { ...FREE, 'costs.perUnit': 1, quantity: 1, features: 'columns', steps: 300_000, threads: 1 };
  // About 40 from the entry.
  const stopLoss = 0.0004;

  test('ppo buys it if it has no stop', async () => {
    expect(positionOn('dipping', market, await fit(market, 'ppo', settings))).toBeGreaterThan(0.9);
  });

  test('with a stop it stays out, while an agent that reads a table of payoffs is stopped there', async () => {
    const seeing = await fit(market, 'ppo', { ...settings, stopLoss });
    const blind = await fit(market, 'q-learning', { ...settings, stopLoss, split: '0.8,0,0.2' });
    expect(positionOn('clean', market, seeing)).toBeGreaterThan(0.9);
    expect(positionOn('dipping', market, seeing)).toBeLessThan(0.1);
    expect(positionOn('dipping', market, blind)).toBeGreaterThan(0.5);
    const [own, other] = [seeing, blind].map(({ model }) => model.info.metrics.test.netProfit);
    expect(own).toBeGreaterThan(1.5 * Math.abs(other));
  });
});

test('after a stop, a model that learned under stops waits one bar, as it did in training, and any other waits on', async () => {
  const [market, stopLoss] = [marketOf(bars), '1atr'];
  const positionsIfAlwaysLong = async (preset, settings) => {
    const { model } = await fit(market, preset, { ...PLANTED_COSTS, ...settings, steps: 1000, threads: 1 });
    const [member] = model.members;
    const { offset } = layoutOf(member.design.network).tensors.find(({ name }) => name === 'logits/bias');
    member.weights.fill(0)[offset + 2] = 1;
    const { positions } = await decide(createStrategy(model, datasetOf(market), { stopLoss }), market);
    return positions.join('');
  };
  for (const preset of ['ppo', 'a3c']) {
    expect(await positionsIfAlwaysLong(preset, { stopLoss })).toMatch(/^(1+0){3,}1*$/);
  }
  expect(await positionsIfAlwaysLong('ppo', {})).toMatch(/^1+0+$/);
  expect(await positionsIfAlwaysLong('q-learning', { stopLoss })).toMatch(/^1+0+$/);
});

test('ppo stays flat on noise with a fee', async () => {
  const noise = marketOf(simulateMarket('noise', 21, 30_000).bars);
  const { info } = (await fit(noise, 'ppo', { ...PLANTED_COSTS, steps: 400_000 })).model;
  expect(info.metrics.test.exposure).toBeLessThan(0.05);
  expect(info.diagnoses).toMatchObject([{ fault: 'stopped-trading' }]);
});

test('and ends flat where its policy trades in a way that validation does not bear out', async () => {
  const noise = marketOf(simulateMarket('noise', 23, 6000).bars);
  const free = { ...FREE, caution: 0, sparsity: 0, steps: 50_000 };
  const { model, decisions } = await fit(noise, 'ppo', free);
  expect(model.info.curve.map(({ validationProfit }) => validationProfit)).not.toContain(0);
  expect(new Set(decisions.positions)).toEqual(new Set([0]));
  expect(model.info.diagnoses[0]).toMatchObject({ fault: 'stopped-trading', finding: { code: 'kept-flat' } });
  expect((await fit(noise, 'ppo', { ...free, split: '0.8,0,0.2' })).model.info.metrics.test.exposure).toBeGreaterThan(
    0.1,
  );
});

test('a stopped run resumes to the weights and curves of an unbroken one, with its stops and its reward', async () => {
  const settings = { ...BRIEF, steps: 100_000, trailingStop: '4atr', reward: 'drawdown' };
  const whole = await run('train', { dataset: 'trend', name: 'whole', settings });
  const cut = await run('train', { dataset: 'trend', name: 'cut', settings }, stopAfter(1));
  expect(cut.stopped).toBe(true);
  const resumed = await run('resume', { name: 'cut' });
  const learned = ({ weightsHash, curve }) => [weightsHash, curve.map((point) => ({ ...point, stepsPerSecond: 0 }))];
  expect(learned(resumed)).toEqual(learned(whole));
  expect(resumed.trainingNotes).toEqual(whole.trainingNotes);
});

test('the command line says why the preset is ppo, gives its readings, and names too high a learning rate', async () => {
  const set = Object.entries({ ...BRIEF, stopLoss: '2atr', learningRate: 0.05, updateEpochs: 16 }).flatMap((pair) => [
    '--set',
    pair.join('='),
  ]);
  const { stdout } = await cli('train', 'trend', '--name', 'wild', ...set);
  expect(stdout).toMatch(/^ppo on trend[^]*because the default agent cannot learn with a stop loss/);
  expect(stdout).toMatch(/KL \d\.\d{4}, clipped [\d.]+%, explained variance -?\d\.\d\d, entropy/);
  expect(stdout).toMatch(/The updates are too large.*Lower the learning rate/);
});

describe('what an agent cannot see', () => {
  const plan = (preset, settings, dataset = 'trend') => run('planTraining', { dataset, preset, settings });

  test.each([
    [undefined, {}, 'default', []],
    [undefined, { stopLoss: null, reward: 'profit' }, 'default', []],
    [undefined, { takeProfit: 0.01 }, 'ppo', [/cannot learn with a take profit/]],
    [undefined, { reward: 'sharpe', clipRange: 0.1 }, 'ppo', [/cannot learn with this reward\.$/]],
    [undefined, { stopLoss: 0.01, critic: 'state' }, 'default', []],
    [undefined, { stopLoss: 0.01, dropout: 0.5 }, 'default', [/cannot see a stop loss/]],
    ['ppo', { stopLoss: 0.01 }, 'ppo', []],
    ['a3c', { stopLoss: 0.01, reward: 'drawdown' }, 'a3c', []],
    [
      'default',
      { stopLoss: 0.01, trailingStop: '3atr' },
      'default',
      [/cannot see a stop loss or a trailing stop.*ppo/],
    ],
    ['rrl', { stopLoss: 0.01 }, 'rrl', [/rrl cannot see a stop loss/]],
    ['ridge', { 'costs.impact': 1 }, 'ridge', [/impact at a full position's rate/]],
    ['ppo', { 'costs.impact': 1, compound: true }, 'ppo', [/by the starting capital/]],
  ])('%s with %j is %s', async (named, settings, preset, notes) => {
    const trainingNotes = notes.map((note) => expect.stringMatching(note));
    expect(await plan(named, settings)).toMatchObject({ preset, trainingNotes });
  });

  test('lots are noted unless the agent trades them', async () => {
    expect((await plan('default', {}, 'future')).trainingNotes).toEqual([expect.stringMatching(/round positions/)]);
    expect((await plan('ppo', {}, 'future')).trainingNotes).toEqual([]);
  });

  test('a reward that it cannot learn from is refused', async () => {
    await expect(plan('default', { reward: 'drawdown' })).rejects.toThrow(/cannot learn from the drawdown reward.*ppo/);
    await expect(plan('a3c', { reward: 'sharpe', critic: 'actions' })).rejects.toThrow(/cannot learn from the sharpe/);
    await expect(plan('ridge', { reward: 'sharpe' })).rejects.toThrow(/reward does nothing in the preset ridge/);
  });

  test('a study with a stop goes to ppo too, and its report says so', async () => {
    const settings = { ...BRIEF, stopLoss: '3atr', folds: 2, seeds: 1 };
    await run('study', { dataset: 'trend', name: 'stopped', settings });
    const { candidates, warnings, finished } = await run('showStudy', { name: 'stopped' });
    expect([candidates[0].preset, finished]).toEqual(['ppo', true]);
    expect(warnings.filter((warning) => /The preset is ppo/.test(warning))).toHaveLength(1);
  });
});
