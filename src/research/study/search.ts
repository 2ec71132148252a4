// From what a user asks to vary, to the points of a grid or of a random search.
import { UserError } from '../../contract/errors';
import { catalogue, checkSettings } from '../../agents/registry';
import { numberItems } from '../../contract/entries/numbers';
import { fromText, itemsOf, readValue } from '../../contract/setting-fields';
import type { Candidate } from '../../contract/studies';
import { Random } from '../../market/random';

const MOST_CANDIDATES = 1000;
export const FIXED_BY_STUDY = ['split', 'seed', 'threads', 'tensorboard'];

interface Axis {
  key: string;
  /** Null for a range, which a grid cannot take. */
  values: unknown[] | null;
  draw(uniform: number): unknown;
}

/** The value, read if it was typed. */
function check(key: string, value: unknown): unknown {
  if (key === 'preset') return catalogue.preset(String(value)).name;
  checkSettings({ [key]: value });
  const isOwn = catalogue.setting(key).group === 'study' || FIXED_BY_STUDY.includes(key);
  if (isOwn || (catalogue.isAccountSetting(key) && key !== 'confidence')) {
    throw new UserError('cannot-vary', { key });
  }
  return fromText(catalogue.setting(key), value);
}

function axisOf(text: string): Axis {
  const [, key, written] = /^\s*([^=]+?)\s*=\s*(.+)$/s.exec(text) ?? [];
  if (!key) throw new UserError('bad-vary', { text });
  const setting = catalogue.findSetting(key);
  const numeric = setting?.control === 'number' ? setting : undefined;
  const ends = written.split('..');
  const [low, high] = numeric && ends.length === 2 ? ends.map((end) => check(key, end) as number) : [];
  if (low < high) {
    // A range that spans a factor of ten or more is one of scales.
    const at = (fraction: number): number =>
      low > 0 && high >= 10 * low ? low * (high / low) ** fraction : low + fraction * (high - low);
    const rounded = (value: number): number => (numeric?.whole ? Math.round(value) : Number(value.toPrecision(3)));
    return { key, values: null, draw: (uniform) => Math.min(high, Math.max(low, rounded(at(uniform)))) };
  }
  const asJson = readValue(written);
  const items = (): unknown[] => (numeric ? numberItems(written, numeric) : itemsOf(written)).map(readValue);
  const values = (Array.isArray(asJson) ? asJson : items()).map((value) => check(key, value));
  if (values.length === 0) throw new UserError('bad-axis', { key, problem: 'empty' });
  return { key, values, draw: (uniform) => values[Math.floor(uniform * values.length)] };
}

function pointsOf(axes: Axis[], samples: number | null, seed: number): Record<string, unknown>[] {
  const random = Random.of(seed);
  if (samples !== null) {
    return Array.from({ length: samples }, () =>
      Object.fromEntries(axes.map(({ key, draw }) => [key, draw(random.uniform())])),
    );
  }
  return axes.reduce<Record<string, unknown>[]>(
    (points, { key, values }) => {
      if (!values) throw new UserError('bad-axis', { key, problem: 'range' });
      if (points.length * values.length > MOST_CANDIDATES)
        throw new UserError('grid-too-large', { most: MOST_CANDIDATES });
      return points.flatMap((point) => values.map((value) => ({ ...point, [key]: value })));
    },
    [{}],
  );
}

/** @param common the checked settings that every candidate shares */
export function candidatesOf(
  preset: string,
  common: Record<string, unknown>,
  vary: string[],
  { samples, seed }: { samples: number | null; seed: number },
): { candidates: Candidate[]; axes: string[] } {
  const axes = vary.map(axisOf);
  const keys = axes.map(({ key }) => key);
  const twice = keys.find((key, index) => keys.indexOf(key) < index || key in common);
  if (twice) throw new UserError('bad-axis', { key: twice, problem: 'twice' });

  const distinct = new Map<string, Candidate>();
  for (const point of pointsOf(axes, samples, seed)) {
    const own = (point.preset as string | undefined) ?? preset;
    if (!catalogue.preset(own).agent.can.study) throw new UserError('preset-not-for-study', { preset: own });
    // Agents that are compared need not share every setting.
    const applicable = (settings: object): Record<string, unknown> =>
      Object.fromEntries(Object.entries(settings).filter(([key]) => key !== 'preset' && catalogue.reads(own, key)));
    const varied = { ...('preset' in point && { preset: own }), ...applicable(point) };
    distinct.set(JSON.stringify(varied), { preset: own, settings: applicable({ ...common, ...point }), varied });
  }

  const candidates = [...distinct.values()];
  const idle = [...Object.keys(common), ...keys].find(
    (key) => key !== 'preset' && !candidates.some(({ settings }) => key in settings),
  );
  if (idle) throw new UserError('bad-axis', { key: idle, problem: 'unused' });
  return { candidates, axes: keys };
}
