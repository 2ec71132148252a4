import { describe, expect, test } from 'vitest';
import { Random } from '../../../src/market/random';
import { wasmModule } from '../../../src/market/runtime';
import { Arena } from '../../../src/nn/arena';
import { loadBackend } from '../../../src/nn/backends';
import { layoutOf, stateSize, trunkWidth } from '../../../src/nn/spec';

const plain = { dense: 0, dropout: 0, cell: 'lstm', recurrent: [], denseAction: 0, denseValue: 0, values: 1 };

/** Runs one rollout of random numbers through a back end. The same seed feeds both back ends the same ones. */
async function rollout(backend, spec, batch, steps, learning, arena = new Arena()) {
  const random = new Random(7);
  const network = (await loadBackend(backend, arena)).create({ spec, batch, steps, learning });
  const fill = ({ data, stride }, width, draw) => {
    for (let row = 0; row < batch * steps; row++) for (let i = 0; i < width; i++) data[row * stride + i] = draw();
  };
  const read = ({ data, stride }, width) =>
    Array.from({ length: batch * steps * width }, (_, i) => data[Math.floor(i / width) * stride + (i % width)]);

  const { tensors, size } = layoutOf(spec);
  const [weights, gradient] = [arena.floats(size), arena.floats(size)];
  for (const { offset, rows, columns } of tensors) {
    for (let i = 0; i < rows * columns; i++) weights[offset + i] = random.normal() / Math.sqrt(rows + 1);
  }
  const state = Float32Array.from({ length: batch * stateSize(spec) }, () => random.normal() / 2);

  // Twice, because whatever one rollout leaves behind must not reach the next.
  for (let pass = 0; pass < 2; pass++) {
    network.setWeights(weights);
    network.setState(state);
    fill(network.inputs, spec.inputs, () => 2 * random.normal());
    if (network.keep) fill(network.keep, trunkWidth(spec), () => (random.uniform() < 0.5 ? 0 : 2));
    for (let step = 0; step < steps; step++) network.forward(step);
    network.getState(steps, state);
    if (!learning) continue;
    fill(network.logitGradients, 3, () => random.normal());
    fill(network.valueGradients, spec.values, () => random.normal());
    network.backward(steps - 1, gradient);
  }
  const gradients = tensors.map(({ name, offset, rows, columns }) => [
    name,
    gradient.slice(offset, offset + rows * columns),
  ]);
  return {
    logits: read(network.logits, 3),
    values: read(network.values, spec.values),
    ...(state.length > 0 && { state }),
    ...(learning && Object.fromEntries(gradients)),
  };
}

/** Float32 carries 7 digits and a sum of a few hundred terms loses 2, so every entry must agree to 2e-5 of the largest. */
async function expectAgreement(spec, batch, steps, learning) {
  const expected = await rollout('tensorflow', spec, batch, steps, learning);
  const actual = await rollout('simd', spec, batch, steps, learning);
  for (const [name, values] of Object.entries(expected)) {
    const largest = values.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
    const worst = values.reduce((most, value, i) => Math.max(most, Math.abs(value - actual[name][i])), 0);
    expect(largest, name).toBeGreaterThan(0);
    expect(worst / largest, name).toBeLessThan(2e-5);
  }
}

describe('the kernels agree with TensorFlow on outputs, state and every gradient', () => {
  test.each([
    ['paper-9', { inputs: 38, dropout: 0.5, recurrent: [64], denseValue: 32 }, 5, 6],
    ['dropout over more inputs and rows than one run of lists', { inputs: 131, dropout: 0.5, recurrent: [8] }, 7, 21],
    ['dropout that leaves whole rows empty', { inputs: 2, dropout: 0.5, recurrent: [8] }, 3, 2],
    [
      'odd widths throughout',
      { inputs: 7, dense: 13, dropout: 0.5, recurrent: [19], denseAction: 5, denseValue: 3 },
      5,
      7,
    ],
    ['a rollout of several spans', { inputs: 3, recurrent: [6], values: 3 }, 5, 91],
    ['a batch that is not a whole tile', { inputs: 17, dense: 70, recurrent: [33], denseAction: 18 }, 7, 5],
    ['one worker', { inputs: 5, dropout: 0.5, recurrent: [21], denseValue: 81 }, 1, 9],
    ['widths of one', { inputs: 1, dense: 1, recurrent: [1], denseAction: 1, denseValue: 1 }, 2, 12],
    ['no hidden layer', { inputs: 41 }, 5, 4],
    ['dense and dropout with no recurrence', { inputs: 9, dense: 10, dropout: 0.5, denseValue: 6 }, 3, 4],
    ['stacked LSTMs', { inputs: 6, recurrent: [9, 18, 5] }, 5, 45],
  ])('%s', (_name, layers, batch, steps) => expectAgreement({ ...plain, ...layers }, batch, steps, true));
});

describe('the kernels step a GRU as TensorFlow does', () => {
  test.each([
    [[11], 1],
    [[35, 6], 5],
  ])('layers %j, batch %i', (recurrent, batch) =>
    expectAgreement({ ...plain, inputs: 9, cell: 'gru', recurrent }, batch, 8, false),
  );
});

test.each([1, 5, 7])('half tiles give the very bits of whole ones, with %i agents', async (batch) => {
  const spec = { ...plain, inputs: 131, dropout: 0.5, recurrent: [19, 70], denseAction: 40, denseValue: 3 };
  const [whole, half] = ['kernels', 'half-tiles'].map((name) => {
    const memory = new WebAssembly.Memory({ initial: 1, maximum: 65_536, shared: true });
    return rollout('simd', spec, batch, 30, true, new Arena({ module: wasmModule(name), memory }));
  });
  expect(await half).toEqual(await whole);
});
