// Which inputs a model's positions depend on: each is held at its training mean in turn, and some bars are decided again.
// No profit is read, so this is no trial.
import { setImmediate } from 'node:timers/promises';
import { medianPositions } from '../agents/ensemble';
import type { Policy } from '../agents/policy';
import { createPolicy } from '../agents/registry';
import type { InputReport } from '../contract/importance';
import type { Scale } from '../contract/members';
import { type Fields, message } from '../contract/messages';
import { withCrossSections } from '../features/cross-sections';
import { standardise } from '../features/scaler';
import { type FeatureTable, rawFeatures } from '../features/table';
import { columnOf } from '../market/basket';
import { type Basket, type Market, rulesAt } from '../market/bars';
import { memberRows, type Rows, sliceMarket } from '../market/ranges';
import type { Strategy } from '../simulation/strategy';

type Importance = NonNullable<InputReport['importance']>;

/** Some bars that one model decided. */
export interface Decided {
  strategy: Strategy;
  /** The bars of its pass, which `rows` count from. */
  market: Market;
  rows: Rows;
  /** What it chose on those rows. A basket's have a column for each member. */
  positions: Float32Array;
  /** A lone member's features on those bars, where the caller has them already. */
  features?: FeatureTable;
}

/** A window's bars are compared once the policy's memory has had the bars before them to fill. */
const [WARM_UP, WINDOW] = [64, 64];
/** The sample is as large as so many steps of a policy allow, within these counts of windows for each model. */
const [STEP_BUDGET, FEWEST_WINDOWS, MOST_WINDOWS] = [100_000, 4, 32];

/** Built-in inputs that differ only in their length stand in for one another, so they are held together. */
function familyOf(name: string): string {
  if (/^(?:sin|cos)\w+$/.test(name)) return 'clock';
  return /^([a-z_]+)\d*$/i.exec(name)?.[1] ?? name;
}

function familiesOf(features: string[]): Map<string, string[]> {
  const families = new Map<string, string[]>();
  for (const name of features) families.set(familyOf(name), [...(families.get(familyOf(name)) ?? []), name]);
  return families;
}

/**
 * Windows around changes of position, spread evenly over the amount traded. Spread over time, they could miss every
 * decision of a model that seldom trades.
 */
function windowsOf({ rows, positions }: Decided, count: number): Rows[] {
  const traded = (bar: number): number => Math.abs(positions[bar] - positions[bar - 1]);
  let total = 0;
  for (let bar = 1; bar < positions.length; bar++) total += traded(bar);
  const windows: Rows[] = [];
  for (let bar = 1, sum = 0, free = 0; bar < positions.length; bar++) {
    sum += traded(bar);
    if (bar < free || traded(bar) === 0 || sum < (total * (windows.length + 0.5)) / count) continue;
    const start = Math.max(free, bar - WINDOW / 4);
    free = Math.min(positions.length, start + WINDOW);
    windows.push({ start: rows.start + start, end: rows.start + free });
  }
  return windows;
}

/** A basket's sample is wider, since its members differ. */
const FEWEST_BASKET_WINDOWS = 12;

/** The instruments to decide again, each with its windows. A basket's go to its members by the amount that each traded. */
function samplesOf(decided: Decided, count: number): [Decided, Rows[]][] {
  const { strategy, rows } = decided;
  if (!decided.market.basket) return [[decided, windowsOf(decided, count)]];
  const market = withCrossSections(decided.market, strategy.model.info.features);
  const [basket, within] = [market, sliceMarket(market, rows)].map(({ basket }) => basket as Basket);
  const members = basket.members.map(({ market: own }, member): Decided => {
    const positions = columnOf(within, decided.positions, member);
    return { strategy, market: own, rows: memberRows(basket, member, rows), positions };
  });
  const traded = members.map(({ positions }) =>
    positions.reduce((sum, position, bar) => sum + Math.abs(position - positions[Math.max(0, bar - 1)]), 0),
  );
  const perWindow = traded.reduce((sum, own) => sum + own, 0) / Math.max(count, FEWEST_BASKET_WINDOWS);
  let sum = 0;
  return members.map((member, index) => {
    const before = Math.round(sum / perWindow);
    const windows = Math.round((sum += traded[index]) / perWindow) - before;
    return [member, windows > 0 ? windowsOf(member, windows) : []];
  });
}

const warmedUp = ({ start, end }: Rows): Rows => ({ start: Math.max(0, start - WARM_UP), end });
const rowsIn = (windows: Rows[]): number[] =>
  windows.flatMap(({ start, end }) => Array.from({ length: end - start }, (_, bar) => start + bar));

/** Returns a function from a member's scaler to its features on these rows, a row after a row. */
async function sampleFeatures({ strategy, market, features }: Decided, rows: number[]) {
  const names = strategy.model.info.features;
  const width = names.length;
  const tableOf = (valueAt: (place: number, feature: number) => number): Float32Array =>
    new Float32Array(rows.length * width).map((_, i) => valueAt(Math.floor(i / width), i % width));
  if (features) return () => tableOf((place, feature) => features.data[rows[place] * width + feature]);

  const raw: number[][] = [];
  for (const values of rawFeatures(sliceMarket(market, { start: 0, end: rows[rows.length - 1] + 1 }), names)) {
    raw.push(rows.map((row) => values[row]));
    await setImmediate();
  }
  return (scaler: Scale[]) => tableOf((place, feature) => standardise(raw[feature][place], scaler[feature]));
}

/** The policy's targets in the windows, with some features at their mean. Each warm-up starts from the position that was held. */
function decideAgain(policy: Policy, decided: Decided, windows: Rows[], table: Float32Array, muted: number[]) {
  const { strategy, market, rows, positions } = decided;
  const features = new Float32Array(strategy.model.info.features.length);
  const [blank, targets] = [policy.save(), [] as number[]];
  let next = 0;
  for (const window of windows) {
    const { start, end } = warmedUp(window);
    for (let row = start, held = positions[Math.max(0, start - 1 - rows.start)]; row < end; row++) {
      for (let i = 0; i < features.length; i++) features[i] = table[next++];
      for (const feature of muted) features[feature] = 0;
      held = policy.step(features, held, rulesAt(market, row));
      if (row >= window.start) targets.push(held);
    }
    policy.restore(blank);
  }
  return Float32Array.from(targets);
}

/** The ensemble's positions in the windows: first as it is, and then without each family. */
async function positionsWithout(decided: Decided, windows: Rows[], families: string[][]): Promise<Float32Array[]> {
  const { model, policySettings } = decided.strategy;
  const tableFor = await sampleFeatures(decided, rowsIn(windows.map(warmedUp)));
  const muted = [[], ...families].map((names) => names.map((name) => model.info.features.indexOf(name)));
  const byMember: Float32Array[][] = [];
  for (const { design, weights, scaler } of model.members) {
    const [policy, table] = [await createPolicy(design), tableFor(scaler)];
    policy.load(weights, policySettings);
    byMember.push(muted.map((features) => decideAgain(policy, decided, windows, table, features)));
    await setImmediate();
  }
  return muted.map((_, turn) => medianPositions(byMember.map((turns) => turns[turn])));
}

/** @param all a model's bars, or those of each fold of a study */
export async function measureImportance(all: Decided[], of: Fields['importance-none']['of']): Promise<Importance> {
  const passesOf = ({ strategy: { model } }: Decided): number =>
    model.members.length * (1 + familiesOf(model.info.features).size);
  const affordable = STEP_BUDGET / (WARM_UP + WINDOW) / all.reduce((sum, decided) => sum + passesOf(decided), 0);
  const count = Math.max(FEWEST_WINDOWS, Math.min(MOST_WINDOWS, Math.floor(affordable)));

  const changes = new Map<string, { members: Set<string>; sum: number }>();
  let [bars, size] = [0, 0];
  for (const [decided, windows] of all.flatMap((one) => samplesOf(one, count))) {
    if (windows.length === 0) continue;
    const families = [...familiesOf(decided.strategy.model.info.features)];
    const [own, ...others] = await positionsWithout(
      decided,
      windows,
      families.map(([, names]) => names),
    );
    bars += own.length;
    size += own.reduce((sum, target) => sum + Math.abs(target), 0);
    families.forEach(([family, names], index) => {
      const { members = [], sum = 0 } = changes.get(family) ?? {};
      const change = others[index].reduce((total, target, bar) => total + Math.abs(target - own[bar]), 0);
      changes.set(family, { members: new Set([...members, ...names]), sum: sum + change });
    });
  }

  const inputs = [...changes]
    .map(([family, { members, sum }]) => ({
      name: members.size > 1 ? family : [...members][0],
      members: [...members],
      effect: size > 0 ? sum / size : 0,
    }))
    .sort((a, b) => b.effect - a.effect);
  if (inputs[0]?.effect > 0) return { inputs, bars, summary: message('importance-measured', { of, bars }) };
  const isFlat = all.every(({ positions }) => positions.every((target) => target === 0));
  const because = bars > 0 ? 'no-effect' : isFlat ? 'flat' : 'constant';
  return { inputs: [], bars, summary: message('importance-none', { of, because }) };
}
