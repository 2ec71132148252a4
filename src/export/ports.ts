// What an exported model takes and gives.
import type { NetworkSpec } from '../contract/members';
import { ACTIONS } from '../nn/spec';

/** An input or an output, with a row of `width` for each agent of a batch. */
export interface Port {
  name: string;
  type: 'float32' | 'float64';
  width: number;
  about: string;
}

export const PROBABILITIES: Port = {
  name: 'probabilities',
  type: 'float32',
  width: ACTIONS,
  about: 'Of short, flat and long.',
};

export function statePorts({ cell, recurrent }: NetworkSpec, layer: number): Port[] {
  return (cell === 'lstm' ? ['hidden', 'cell'] : ['hidden']).map((piece) => ({
    name: `${piece}${layer}`,
    type: 'float32',
    width: recurrent[layer],
    about: `The ${piece} state of recurrent layer ${layer}. Zeros at first.`,
  }));
}

const NEXT = 'next_';

export const nextOf = (state: Port): Port => ({
  ...state,
  name: NEXT + state.name,
  about: `Feed it back as ${state.name} at the next bar.`,
});

export const isNextState = (name: string): boolean => name.startsWith(NEXT);

export const memberPrefix = (index: number): string => `member${index}_`;

/** The next state of `hidden0` becomes `next_member0_hidden0`, so that it is still fed back by its name. */
export const prefixed = (prefix: string, name: string): string =>
  isNextState(name) ? NEXT + prefix + name.slice(NEXT.length) : prefix + name;

export const prefixedPort = (prefix: string, port: Port): Port =>
  isNextState(port.name)
    ? nextOf({ ...port, name: prefix + port.name.slice(NEXT.length) })
    : { ...port, name: prefix + port.name };
