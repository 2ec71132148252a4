// The terms that the linear path may use, and how likely each is thought beforehand to be an edge.
// A common kind of edge needs less evidence than a rare one, as there are few of the first and thousands of the second.
import { CLOCKS, CONDITIONS, DIRECTIONAL } from '../../features/scaled';
import type { Group } from './effects';
import { plain, type Ramp, rampOf } from './terms';

export interface Candidate {
  ramp: Ramp;
  prior: number;
}

/** The terms are each of `singles` alone, and each of `signals` times each of `gates`, whose priors multiply. */
export interface Dictionary {
  singles: Candidate[];
  signals: Candidate[];
  gates: Candidate[];
  /** Of `singles`. */
  groups: Group[];
}

const LARGEST_GROUP = 64;
const PRIORS = { plain: 0.3, group: 0.15, shaped: 0.1, conditions: 0.07, clocks: 0.08, gated: 0.3 };

const saturated = (input: number): Ramp => rampOf(input, 0, 0.8, -1);
const tails = (input: number): Ramp => rampOf(input, 1, 3.5, -1);
const extreme = (input: number): Ramp => rampOf(input, 0.3, 1.2, 1);
const beyond = (input: number): Ramp => rampOf(input, 0.8, 1.4, -1);
/** Above 0 where the input is far from its mean, and below 0 where it is near. */
const farOrNear = (input: number): Ramp => ({ ...rampOf(input, 0.7, 1.3, 1), offset: 0.3 });
const eitherSide = (input: number, from: number, to: number): Ramp[] =>
  [1, -1].map((side) => rampOf(input, from, to, 0, side));
const shapes = (input: number): Ramp[] => [
  saturated(input),
  tails(input),
  beyond(input),
  ...eitherSide(input, 0, 3),
  extreme(input),
];
const switches = (input: number): Ramp[] => [
  rampOf(input, 0, 0.5, -1),
  ...eitherSide(input, -0.3, 0.5),
  rampOf(input, 0.7, 1.5, 0),
];

/** A standardised sine or cosine reaches this far. */
const AMPLITUDE = Math.SQRT2;

/** One shape of the cosine, turned to each of so many times on a clock. */
function around([sin, cos]: number[], times: number, shape: Pick<Ramp, 'from' | 'to' | 'mirror'>): Ramp[] {
  return Array.from({ length: shape.mirror === 0 ? times : times / 2 }, (_, step) => {
    const angle = (2 * Math.PI * step) / times;
    return {
      inputs: [sin, cos],
      weights: [Math.sin(angle) / AMPLITUDE, Math.cos(angle) / AMPLITUDE],
      offset: 0,
      ...shape,
    };
  });
}
const WAVE = { from: 0, to: 6, mirror: -1 } as const;
const HALVES = { from: 0, to: 0.2, mirror: -1 } as const;
/** On for this fraction of the clock's turn. */
const part = (fraction: number) => {
  const [from, to] = [1.4, 0.6].map((edge) => Math.cos(Math.PI * fraction * edge));
  return { from, to, mirror: 0 } as const;
};

function sharing(prior: number, weighted: [Ramp, number][]): Candidate[] {
  const total = weighted.reduce((sum, [, weight]) => sum + weight, 0);
  return weighted.map(([ramp, weight]) => ({ ramp, prior: (prior * weight) / total }));
}

/** @param names of the inputs; null for one that never varied */
export function dictionaryOf(names: (string | null)[]): Dictionary {
  const inputs = (test: (name: string) => boolean): number[] =>
    names.flatMap((name, input) => (name !== null && test(name) ? [input] : []));
  const isOwn = (name: string): boolean => ![DIRECTIONAL, CONDITIONS, CLOCKS].some((set) => Object.hasOwn(set, name));
  const own = inputs(isOwn);
  const [directional, conditions] = [DIRECTIONAL, CONDITIONS].map((set) => inputs((name) => Object.hasOwn(set, name)));
  // Momentum and reversal are the best-known edges, and an input of the user's own was added for a reason.
  const weightOf = (input: number): number =>
    own.includes(input)
      ? Math.max(1, Math.min(8, 40 / own.length))
      : /^(move$|momentum)/.test(names[input] ?? '')
        ? 4
        : 1;
  const weighted = (among: number[], make: (input: number) => Ramp[]): [Ramp, number][] =>
    among.flatMap((input) => make(input).map((ramp): [Ramp, number] => [ramp, weightOf(input)]));
  const alike = (ramps: Ramp[], weight = 1): [Ramp, number][] => ramps.map((ramp) => [ramp, weight]);

  const clock = (period: string, make: (pair: number[]) => Ramp[]): Ramp[] => {
    const pair = ['sin', 'cos'].map((wave) => names.indexOf(wave + period));
    return pair.includes(-1) ? [] : make(pair);
  };
  const clocks = [
    ...alike(
      clock('24h', (day) => around(day, 12, WAVE)),
      3,
    ),
    ...alike(
      clock('24h', (day) =>
        [HALVES, part(1 / 3), part(1 / 8), part(1 / 24)].flatMap((shape) => around(day, 24, shape)),
      ),
      0.4,
    ),
    ...alike(['12h', '8h', '6h', '4h', '1h'].flatMap((period) => clock(period, (pair) => around(pair, 8, WAVE)))),
    ...alike(
      clock('Week', (week) => [
        ...around(week, 14, WAVE),
        ...around(week, 14, part(2 / 7)),
        ...around(week, 7, part(1 / 7)),
      ]),
    ),
  ];
  const trends = inputs((name) => /^momentum(16|64|256)$/.test(name));
  const signals = [...directional, ...own];
  const groups = [inputs((name) => /^(move$|momentum)/.test(name)), own].filter(
    ({ length }) => length > 1 && length <= LARGEST_GROUP,
  );
  return {
    groups: groups.map((among) => ({ members: among.map((input) => signals.indexOf(input)), prior: PRIORS.group })),
    singles: [
      ...sharing(
        PRIORS.plain,
        weighted(signals, (input) => [plain(input)]),
      ),
      ...sharing(PRIORS.shaped, weighted(signals, shapes)),
      ...sharing(
        PRIORS.conditions,
        weighted(conditions, (input) => [plain(input), ...shapes(input)]),
      ),
      ...sharing(PRIORS.clocks, clocks),
    ],
    signals: sharing(PRIORS.gated, [
      ...weighted(signals, (input) => [plain(input)]),
      ...alike(conditions.map(plain), 0.3),
      ...alike(inputs((name) => /^momentum(4|8|16|32|64)$/.test(name)).map(saturated), 2),
    ]),
    gates: sharing(1, [
      ...alike(conditions.flatMap(switches), 2),
      ...alike(own.flatMap(switches), Math.min(2, 10 / own.length)),
      ...alike(inputs((name) => /^momentum(4|8|16|32|64)$/.test(name)).map(farOrNear)),
      ...alike(trends.flatMap((input) => [...switches(input).slice(0, 3), extreme(input)])),
      ...alike(clock('24h', (day) => [...around(day, 12, HALVES), ...around(day, 8, part(1 / 3))])),
      ...alike(
        clock('Week', (week) => around(week, 7, part(2 / 7))),
        0.3,
      ),
    ]),
  };
}
