import type { NetworkSpec } from '../contract/members';

export const ACTIONS = 3;

export interface Tensor {
  /** As TF.js names it: layer/kernel, layer/recurrent_kernel, layer/bias. */
  name: string;
  /** A bias is one row. */
  rows: number;
  columns: number;
  /** Where it starts in the flat vector of weights, and how far apart its rows are. */
  offset: number;
  stride: number;
}

/** The width that dropout acts on. */
export const trunkWidth = (spec: NetworkSpec): number => spec.dense || spec.inputs;

/** Floats of recurrent state for one agent: each layer's hidden values, then an LSTM's cells. */
export function stateSize({ cell, recurrent }: NetworkSpec): number {
  return recurrent.reduce((sum, units) => sum + (cell === 'lstm' ? 2 : 1) * units, 0);
}

/** The one layout of weights: that of TF.js layers, row-major, end to end. */
export function layoutOf(spec: NetworkSpec): { tensors: Tensor[]; size: number } {
  const tensors: Tensor[] = [];
  let size = 0;
  const add = (name: string, rows: number, columns: number): void => {
    tensors.push({ name, rows, columns, offset: size, stride: columns });
    size += rows * columns;
  };
  const dense = (name: string, inputs: number, units: number): number => {
    if (units === 0) return inputs;
    add(`${name}/kernel`, inputs, units);
    add(`${name}/bias`, 1, units);
    return units;
  };

  let width = dense('dense', spec.inputs, spec.dense);
  spec.recurrent.forEach((units, layer) => {
    const columns = (spec.cell === 'lstm' ? 4 : 3) * units;
    add(`recurrent${layer}/kernel`, width, columns);
    add(`recurrent${layer}/recurrent_kernel`, units, columns);
    add(`recurrent${layer}/bias`, 1, columns);
    width = units;
  });
  dense('logits', dense('actor', width, spec.denseAction), ACTIONS);
  dense('values', dense('critic', width, spec.denseValue), spec.values);
  return { tensors, size };
}

/** Glorot's uniform start, with forget gates open and outputs near zero, so that every action is tried at first. */
export function initialWeights(spec: NetworkSpec, uniform: () => number): Float32Array {
  const { tensors, size } = layoutOf(spec);
  const weights = new Float32Array(size);
  for (const { name, rows, columns, offset } of tensors) {
    if (!name.endsWith('/bias')) {
      const limit = Math.sqrt(6 / (rows + columns)) * (/^(logits|values)/.test(name) ? 0.1 : 1);
      for (let i = 0; i < rows * columns; i++) weights[offset + i] = limit * (2 * uniform() - 1);
    } else if (name.startsWith('recurrent') && spec.cell === 'lstm') {
      weights.fill(1, offset + columns / 4, offset + columns / 2);
    }
  }
  return weights;
}
