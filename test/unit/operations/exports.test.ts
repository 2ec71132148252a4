import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Papa from 'papaparse';
import { beforeAll, describe, expect, test } from 'vitest';
import { decisionsOf } from '../../../src/simulation/decisions';
import { openStrategy } from '../../../src/simulation/strategy';
import { Random } from '../../../src/market/random';
import { simulateMarket } from '../../../src/market/simulated';
import { layoutOf } from '../../../src/nn/spec';
import { loadTensorFlow } from '../../../src/nn/tensorflow/runtime';
import { loadMarket } from '../../../src/workspace/datasets';
import { hashWeights } from '../../../src/workspace/model-file';
import { readModel, saveModel } from '../../../src/workspace/models';
import { openOnnx } from '../../onnxruntime/stepper';
import { livelyTrader } from '../../support/lively';
import { temporaryWorkspace } from '../../support/workspace';

const BARS = 1500;
/** Both sides round to float32 (6e-8) at each of a few hundred terms, in different orders. The worst seen is 1.2e-6. */
const TOLERANCE = 2e-5;
const { tf } = loadTensorFlow();
const home = temporaryWorkspace();

const ODD_COLUMNS = { features: 'return,trend16,columns' };
const NETWORKS = {
  plain: ['q-learning', {}],
  ppo: ['ppo', {}],
  stacked: ['q-learning', { ...ODD_COLUMNS, layers: 3, units: 7, dense: 5, depth: 2 }],
  gru: [
    'q-learning',
    { ...ODD_COLUMNS, cell: 'gru', layers: 2, units: 5, backend: 'tensorflow', rollout: 2, steps: 20 },
  ],
  careful: ['q-learning', { ...ODD_COLUMNS, confidence: 0.5, longOnly: true }],
  ...Object.fromEntries(
    ['5', '8', '5coolV', '9', '12', '5noLSTM', '6'].map((name) => [`paper-${name}`, [`paper-${name}`, ODD_COLUMNS]]),
  ),
};
const FRACTIONAL = {
  default: ['default', {}],
  deep: ['default', { ...ODD_COLUMNS, depth: 2, layers: 2, denseAction: 3, confidence: 0.6, longOnly: true }],
  ridge: ['ridge', {}],
};
const TRADERS = {
  rrl: ['rrl', { ...ODD_COLUMNS, depth: 3 }],
  'rrl-long': ['rrl', { longOnly: true }],
  'rrl-published': ['rrl-published', {}],
};

beforeAll(async () => {
  const [{ bars }, random] = [simulateMarket('trend', 1, BARS), new Random(1)];
  const column = (valueAt) => Float64Array.from({ length: BARS }, (_, bar) => valueAt(bar));
  bars.columns = new Map([
    // Float32 moves in steps of 8 here.
    ['level', column(() => 1e8 + random.uniform())],
    ['gappy, "quoted"', column((bar) => (bar % 7 ? random.uniform() : NaN))],
    ['constant in training', column((bar) => (bar < 1000 ? 3 : bar))],
    ['spiky', column((bar) => random.uniform() + (bar > 1000 && bar % 9 === 0 ? 1e6 * (random.uniform() - 0.5) : 0))],
  ]);
  await home.addDataset('odd', bars);
});

/** Barely trained, an agent ignores its inputs and would match anything. So every weight is redrawn, biases too. */
async function livelyModel(name, [preset, settings]) {
  if (existsSync(join(home.workspace, 'models', `${name}.holdout`))) return;
  await home.run('train', { dataset: 'odd', name, preset, settings: { steps: 2000, ...settings } });
  const [{ info, members }, random] = [await readModel(home.workspace, name), new Random(2)];
  const [{ design, weights }] = members;
  const network = design.network ?? design.lstm?.network;
  const tensors = network ? layoutOf(network).tensors : [{ name, offset: 0, rows: weights.length, columns: 1 }];
  for (const { name, offset, rows, columns } of tensors) {
    // Strong feedback would be chaotic, and no two implementations could agree on it.
    const limit = name.endsWith('/bias') ? 0.05 : (name.endsWith('/kernel') ? 3.5 : 1) / Math.sqrt(rows);
    for (let i = 0; i < rows * columns; i++) weights[offset + i] = limit * (2 * random.uniform() - 1);
  }
  if (design.terms) members[0] = livelyTrader(members[0], info.features, random);
  await saveModel(home.workspace, name, { info: { ...info, weightsHash: hashWeights(members) }, members }, 'replace');
}

/** The exported file, the raw inputs of each bar, and what the product made of them. */
async function exported(name, recipe, ending) {
  await livelyModel(name, recipe);
  const { file, description } = await home.run('exportModel', { model: name, file: join(home.folder, name + ending) });
  const { features } = await home.run('features', { model: name, dataset: 'odd' });
  const strategy = await openStrategy(home.workspace, { model: name });
  const { positions, outputs } = await decisionsOf(
    home.workspace,
    strategy,
    await loadMarket(home.workspace, strategy.dataset),
  );
  expect(new Set(positions).size).toBeGreaterThan(1);
  const rows = Array.from({ length: BARS }, (_, bar) => features.map(({ values }) => values[bar]));
  return { file, description, rows, positions, outputs, held: [0, ...positions] };
}

function expectClose(found, expected, tolerance = TOLERANCE) {
  expect(found).toHaveLength(expected.length);
  expect(Math.max(...found.map((value, index) => Math.abs(value - expected[index])))).toBeLessThan(tolerance);
}

describe('in ONNX Runtime', () => {
  test.each(Object.entries(NETWORKS))('%s gives the same outputs on forced positions', async (name, recipe) => {
    const { file, description, rows, positions, outputs, held } = await exported(name, recipe, '.onnx');
    const { session, step } = await openOnnx(file);
    const [found, disagreements] = [[], []];
    for (const [bar, row] of rows.entries()) {
      const { probabilities, value, target } = await step(row, [held[bar]]);
      found.push(...probabilities.data, ...value.data);
      const [top, second] = [...probabilities.data].sort((a, b) => b - a);
      const isNearTie = Math.min(top - second, Math.abs(top - 0.5)) < 2 * TOLERANCE;
      if (target.data[0] !== positions[bar] && !isNearTie) disagreements.push(bar);
    }
    expectClose(found, outputs);
    expect(disagreements).toEqual([]);
    for (const port of [...session.inputNames, ...session.outputNames]) expect(description).toContain(`  ${port} (`);
    expect(readFileSync(file, 'utf8')).toContain(description);
  });

  test.each(Object.entries(FRACTIONAL))('%s gives the same outputs and fractions', async (name, recipe) => {
    const { file, rows, positions, outputs, held } = await exported(name, recipe, '.onnx');
    const [{ step }, found, targets] = [await openOnnx(file), [], []];
    for (const [bar, row] of rows.entries()) {
      const { probabilities, value, target } = await step(row, [held[bar]]);
      found.push(...probabilities.data, ...value.data);
      targets.push(target.data[0]);
    }
    expect(positions.filter((position) => position % 1 !== 0).length).toBeGreaterThan(BARS / 10);
    expectClose(found, outputs);
    expectClose(targets, positions);
  });

  test.each(Object.entries(TRADERS))('%s takes the same positions, fed its own', async (name, recipe) => {
    const { file, rows, positions } = await exported(name, recipe, '.onnx');
    const [{ step }, found] = [await openOnnx(file), []];
    for (const row of rows) found.push((await step(row)).target.data[0]);
    // The trader is float64 on both sides, and the product keeps its positions as float32.
    expectClose(found, positions, 1e-7);
  });

  test('the agents of a batch are independent, and infinity reads as missing', async () => {
    await livelyModel('stacked', NETWORKS.stacked);
    const { file } = await home.run('exportModel', { model: 'stacked', file: join(home.folder, 'batch.onnx') });
    const [alone, three] = [await openOnnx(file), await openOnnx(file, 3)];
    for (const position of [1, -1, 0]) {
      const row = (odd) => [0.001, odd, 1e8 + 0.2, odd, 3, 0.4];
      const expected = (await alone.step(row(NaN), [position])).probabilities.data;
      const { probabilities } = await three.step(
        [...row(5), ...row(Infinity), ...row(-Infinity)],
        [0, position, position],
      );
      expectClose([...probabilities.data.subarray(3)], [...expected, ...expected]);
      expect(probabilities.data[0]).not.toBeCloseTo(expected[0], 3);
    }
  });
});

describe('in TensorFlow.js', () => {
  /** tfjs-node reads file:// itself. Plain TF.js only fetches. */
  const load = (file) =>
    tf.loadLayersModel(
      tf.node
        ? `file://${file}`
        : tf.io.http(`http://files${file}`, { fetchFunc: (url) => new Response(readFileSync(url.slice(12))) }),
    );

  /** Follows the description, with nothing but the file's own metadata. */
  function windowsOf(model, rows, held) {
    const { scaler, depth } = model.getUserDefinedMetadata();
    const scaled = (x, { mean, deviation, clip }) =>
      Number.isNaN(x) || deviation === 0 ? 0 : Math.max(-clip, Math.min(clip, (x - mean) / deviation));
    const bars = rows.map((row, bar) => [...row.map((x, index) => scaled(x, scaler[index])), held[bar]]);
    const padded = [...new Array(depth - 1).fill(bars[0].map(() => 0)), ...bars];
    return bars.map((_, bar) => padded.slice(bar, bar + depth).flat());
  }

  test.each(Object.entries({ ...NETWORKS, ...FRACTIONAL }))(
    '%s gives the same outputs, a bar or many at a time',
    async (name, recipe) => {
      const { file, rows, outputs, held } = await exported(name, recipe, '.json');
      const model = await load(file);
      const [windows, found] = [windowsOf(model, rows, held), []];
      let state = model.inputs.slice(1).map(({ shape }) => tf.zeros([1, shape[1]]));
      for (const [start, end] of [
        [0, 1],
        [1, 2],
        [2, 3],
        [3, 30],
        [30, 60],
      ]) {
        const [probabilities, value, ...next] = model.predict([tf.tensor3d([windows.slice(start, end)]), ...state]);
        const values = value.shape[2] === 1 ? value : tf.sum(tf.mul(probabilities, value), 2, true);
        found.push(...tf.concat([probabilities, values], 2).dataSync());
        state = next;
      }
      expectClose(found, outputs.subarray(0, 4 * 60));
    },
  );
});

describe('the commands', () => {
  beforeAll(() => Promise.all([livelyModel('stacked', NETWORKS.stacked), livelyModel('rrl', TRADERS.rrl)]));

  test('features prints every digit, and leaves a missing value empty', async () => {
    const { stdout } = await home.cli('features', 'stacked', 'odd');
    const [headings, ...rows] = Papa.parse(stdout.trimEnd()).data;
    const { features } = await home.run('features', { model: 'stacked', dataset: 'odd' });
    expect(headings).toEqual(['time', ...features.map(({ name }) => name)]);
    expect(headings[4]).toBe('column:gappy, "quoted"');
    expect(rows[0][4]).toBe('');
    features.forEach(({ values }, index) =>
      expect(Float64Array.from(rows, (row) => parseFloat(row[1 + index]))).toEqual(values),
    );
  });

  test('the ending picks the format, --format beats it, and a file is replaced only by --force', async () => {
    const formatOf = async (...args) =>
      JSON.parse((await home.cli('models', 'export', 'stacked', ...args, '--json')).stdout).format;
    expect(await Promise.all([formatOf('A.ONNX'), formatOf('b.zip'), formatOf('c.onnx', '--format', 'tfjs')])).toEqual([
      'onnx',
      'holdout',
      'tfjs',
    ]);
    const file = join(home.folder, 'mine.onnx');
    writeFileSync(file, 'mine');
    await expect(home.run('exportModel', { model: 'stacked', file })).rejects.toThrow('exists already');
    expect(readFileSync(file, 'utf8')).toBe('mine');
  });

  test('a vote, and RRL as layers, are refused with the reason', async () => {
    const {
      info,
      members: [member],
    } = await readModel(home.workspace, 'stacked');
    const members = [member, member, member];
    await saveModel(
      home.workspace,
      'vote',
      { info: { ...info, weightsHash: hashWeights(members) }, members },
      'refuse',
    );
    const [ofVote, ofRrl] = await Promise.all(['vote', 'rrl'].map((model) => home.run('exportRefusals', { model })));
    expect(ofVote).toEqual({ holdout: null, onnx: expect.stringContaining('ensemble of 3'), tfjs: ofVote.onnx });
    expect(ofRrl).toEqual({ holdout: null, onnx: null, tfjs: expect.stringContaining('Export it as ONNX') });
    const file = join(home.folder, 'vote.onnx');
    await expect(home.run('exportModel', { model: 'vote', file })).rejects.toThrow(ofVote.onnx);
    expect(existsSync(file)).toBe(false);
  });
});
