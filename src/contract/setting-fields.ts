import { z } from 'zod';
import { type NumberKind, readNumber } from './entries/numbers';

/** The kind of value that a setting takes: enough to describe it and draw a control for it. */
export type Control = { /** Completes "must be …". */ expects: string } & (
  | ({ control: 'number'; min: number; max: number; /** Empty means null. */ optional: boolean } & NumberKind)
  | { control: 'choice'; choices: readonly string[] }
  | { control: 'switch' }
  | { control: 'text' }
);

export type Field<Value> = Control & { schema: z.ZodType<Value> };

/** As much of a field's check as its plain data allows: all of it, but for what a list may hold. */
export function schemaOf(field: Control): z.ZodType {
  if (field.control === 'choice') return z.enum(field.choices);
  if (field.control !== 'number') return field.control === 'switch' ? z.boolean() : z.string();
  const { schema } = number(field.min, field.max, field.whole);
  return field.optional ? schema.nullable() : schema;
}

/** Typed text as the value that a field's schema is to check. What is no number stays text, so that the refusal quotes it. */
export function fromText(field: Control, given: unknown): unknown {
  if (typeof given !== 'string') return given;
  const text = given.trim();
  if (field.control === 'switch') return ['true', 'false'].includes(text) ? text === 'true' : text;
  if (field.control !== 'number') return text;
  return field.optional && /^(?:none|null|)$/i.test(text) ? null : (readNumber(text, field) ?? text);
}

/** Not by `Intl`, whose first use would add 10 ms to every command. */
const grouped = (value: number): string =>
  (Number.isInteger(value) ? String(value) : value.toFixed(12).replace(/0+$/, '')).replace(
    /(?<!\..*)\B(?=(\d{3})+\b)/g,
    ',',
  );

export function number(min: number, max: number, whole = false): Field<number> {
  return {
    control: 'number',
    min,
    max,
    whole,
    optional: false,
    schema: (whole ? z.int() : z.number()).min(min).max(max),
    expects: `a ${whole ? 'whole ' : ''}number from ${grouped(min)} to ${grouped(max)}`,
  };
}

export const whole = (min: number, max: number): Field<number> => number(min, max, true);

/** It may be typed in per cent or basis points. */
export const fraction = (min: number, max: number): Field<number> => ({ ...number(min, max), ...{ fraction: true } });

export function orNull(field: Field<number>): Field<number | null> {
  const widened = { schema: field.schema.nullable(), expects: `${field.expects}, or null`, optional: true };
  return { ...field, ...widened };
}

export function choice<const Choices extends readonly [string, ...string[]]>(
  ...choices: Choices
): Field<Choices[number]> {
  return { control: 'choice', choices, schema: z.enum(choices), expects: `one of ${choices.join(', ')}` };
}

export const onOff: Field<boolean> = { control: 'switch', schema: z.boolean(), expects: 'true or false' };

export const isNumber = (item: string): boolean => item !== '' && Number.isFinite(Number(item));

/** Items with commas between them. A config file may give them as an array. */
export function list(
  expects: string,
  accepts: (items: string[]) => boolean,
  /** Gives each item its one spelling. */
  spell = (item: string): string => item,
): Field<string> {
  const item = z.union([z.string(), z.number()]);
  const schema = z
    .union([item, z.array(item)])
    .transform((value) => itemsOf(String(value)).map(spell).join(','))
    .refine((text) => accepts(itemsOf(text)));
  return { control: 'text', schema, expects };
}

/** A comma inside brackets, or inside quotes there, belongs to a formula. */
export function itemsOf(text: string): string[] {
  if (text === '') return [];
  const items: string[] = [];
  let [start, depth, quote] = [0, 0, ''];
  for (let at = 0; at < text.length; at++) {
    const mark = text[at];
    if (quote && mark === '\\') at++;
    else if (quote) quote = mark === quote ? '' : quote;
    else if (depth > 0 && (mark === '"' || mark === "'")) quote = mark;
    else if (mark === '(') depth++;
    else if (mark === ')') depth = Math.max(0, depth - 1);
    else if (mark === ',' && depth === 0) items.push(text.slice(start, (start = at + 1) - 1));
  }
  return [...items, text.slice(start)].map((item) => item.trim());
}

/** JSON where the text is JSON, so that null and lists need no quoting rules of their own. A number is left to `fromText`. */
export function readValue(text: string): unknown {
  try {
    const value = JSON.parse(text);
    return typeof value === 'number' ? text : value;
  } catch {
    return text;
  }
}
