import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Papa from 'papaparse';
import { beforeAll, describe, expect, test } from 'vitest';
import { buildFeatures } from '../../../src/features/table';
import { median } from '../../../src/market/median';
import { decisionsOf, ensembleOf } from '../../../src/simulation/decisions';
import { openStrategy } from '../../../src/simulation/strategy';
import { Random } from '../../../src/market/random';
import { simulateMarket } from '../../../src/market/simulated';
import { layoutOf } from '../../../src/nn/spec';
import { loadTensorFlow } from '../../../src/nn/tensorflow/runtime';
import { loadMarket } from '../../../src/workspace/markets';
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
/** Odd counts have a middle member, and even ones a mean of two. */
const ENSEMBLES = {
  'five-stacked': [...NETWORKS.stacked, 5],
  'four-careful': [...NETWORKS.careful, 4],
  'three-default': [...FRACTIONAL.default, 3],
  'two-ridge': [...FRACTIONAL.ridge, 2],
  'three-portfolio': ['portfolio', {}, 3],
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
function enlivened(member, features, random) {
  const [{ design }, weights] = [member, member.weights.slice()];
  const network = design.network ?? design.lstm?.network;
  const tensors = network ? layoutOf(network).tensors : [{ name: '', offset: 0, rows: weights.length, columns: 1 }];
  for (const { name, offset, rows, columns } of tensors) {
    // Strong feedback would be chaotic, and no two implementations could agree on it.
    const limit = name.endsWith('/bias') ? 0.05 : (name.endsWith('/kernel') ? 3.5 : 1) / Math.sqrt(rows);
    for (let i = 0; i < rows * columns; i++) weights[offset + i] = limit * (2 * random.uniform() - 1);
  }
  return design.terms ? livelyTrader({ ...member, weights }, features, random) : { ...member, weights };
}

/** Each member of an ensemble has a scaler of its own. */
async function livelyModel(name, [preset, settings, count = 1]) {
  if (existsSync(join(home.workspace, 'models', `${name}.holdout`))) return;
  await home.run('train', {
    dataset: 'odd',
    name,
    preset,
    settings: { ...(preset !== 'portfolio' && { steps: 2000 }), ...settings },
  });
  const [
    {
      info,
      members: [first],
    },
    random,
  ] = [await readModel(home.workspace, name), new Random(2)];
  const members = Array.from({ length: count }, (_, index) => {
    const scaler = first.scaler.map((scale) => ({ ...scale, deviation: scale.deviation * (1 + index / 4) }));
    return enlivened({ ...first, scaler }, info.features, random);
  });
  await saveModel(home.workspace, name, { info: { ...info, weightsHash: hashWeights(members) }, members }, 'replace');
}

/** The exported file, the raw inputs of each bar, and what the product made of them. */
async function exported(name, recipe, ending) {
  await livelyModel(name, recipe);
  const { file, description } = await home.run('exportModel', {
    model: name,
    file: join(home.folder, name + ending),
    force: true,
  });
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

  test.each(Object.entries({ ...ENSEMBLES, 'three-rrl': [...TRADERS.rrl, 3] }))(
    'the ensemble %s takes its own positions, left to run alone',
    async (name, recipe) => {
      const { file, description, rows, positions, outputs } = await exported(name, recipe, '.onnx');
      const [{ session, step }, targets, found] = [await openOnnx(file), [], []];
      for (const row of rows) {
        const { target, probabilities, value } = await step(row);
        targets.push(target.data[0]);
        if (value) found.push(...probabilities.data, ...value.data);
      }
      expectClose(targets, positions);
      if (outputs.length > 0) expectClose(found, outputs);
      for (const port of [...session.inputNames, ...session.outputNames]) expect(description).toContain(`  ${port} (`);
    },
  );

  test('an ensemble whose position is closed by a stop goes on as it does in Holdout', async () => {
    const { file, rows } = await exported('five-stacked', ENSEMBLES['five-stacked'], '.onnx');
    const strategy = await openStrategy(home.workspace, { model: 'five-stacked' });
    const market = await loadMarket(home.workspace, strategy.dataset);
    const { info, members } = strategy.model;
    const tables = members.map(({ scaler }) => buildFeatures(market, info.features, scaler).table);
    const [ensemble, { step }] = [await ensembleOf(strategy), await openOnnx(file)];
    for (let [bar, held] = [0, 0]; bar < 300; bar++) {
      if (bar % 3 === 0) held = 0;
      const scaled = tables.flatMap(({ data, width }) => [...data.subarray(bar * width, (bar + 1) * width)]);
      const { target, probabilities } = await step(rows[bar], [held]);
      held = ensemble.step(Float32Array.from(scaled), held, 0);
      expectClose([...target.data, ...probabilities.data], [held, ...ensemble.outputs.subarray(0, 3)]);
    }
  });

  test('its description names the stops and the sizing that are not in it', async () => {
    const settings = { stopLoss: 0.02, volTarget: 0.1 };
    await home.run('train', { dataset: 'odd', name: 'guarded', preset: 'ridge', settings });
    const { description } = await home.run('exportModel', {
      model: 'guarded',
      file: join(home.folder, 'guarded.onnx'),
    });
    expect(description).toMatch(/Its stops \(.*2%\) are not in it[^]*before its volatility target/);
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

  test.each(Object.entries(ENSEMBLES))(
    'the ensemble %s gives its positions, as its description says',
    async (name, recipe) => {
      const { file, rows, positions } = await exported(name, recipe, '.json');
      const model = await load(file);
      const { members, confidence, longOnly } = model.getUserDefinedMetadata();
      const held = members.map(() => [0]);
      const feeds = Object.fromEntries(
        model.inputs.map(({ shape }, at) => [model.inputNames[at], tf.zeros([1, shape.at(-1)])]),
      );
      const found = rows.slice(0, 100).map((_, bar) => {
        members.forEach((own, index) => {
          const windows = windowsOf({ getUserDefinedMetadata: () => own }, rows.slice(0, bar + 1), held[index]);
          feeds[`${own.prefix}window`] = tf.tensor3d([[windows[bar]]]);
        });
        const made = model.predict(model.inputNames.map((input) => feeds[input]));
        const outputs = Object.fromEntries(model.outputNames.map((output, at) => [output, made[at]]));
        for (const input of model.inputNames) feeds[input] = outputs[`next_${input}`];
        return median(
          members.map(({ prefix, fractional }, index) => {
            const chances = [...outputs[`${prefix}probabilities`].dataSync()];
            const top = Math.max(...chances);
            const wanted =
              top < confidence ? held[index][bar] : fractional ? chances[2] - chances[0] : chances.indexOf(top) - 1;
            return (held[index][bar + 1] = longOnly ? Math.max(0, wanted) : wanted);
          }),
        );
      });
      expect(new Set(found).size).toBeGreaterThan(1);
      expectClose(found, positions.subarray(0, found.length));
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

  test('RRL as layers is refused with the reason', async () => {
    const refusals = await home.run('exportRefusals', { model: 'rrl' });
    expect(refusals).toEqual({ holdout: null, onnx: null, tfjs: expect.stringContaining('Export it as ONNX') });
    const file = join(home.folder, 'refused.json');
    await expect(home.run('exportModel', { model: 'rrl', file })).rejects.toThrow(refusals.tfjs);
    expect(existsSync(file)).toBe(false);
  });
});
