// A call reads its arguments only after it has waited, and a loop may by then have filled the same array for the next call.
import { isDate, isTypedArray } from 'node:util/types';

/** The bars, models and studies that were handed out. They are known by identity, so they are never copied. */
export const issued = new WeakSet<object>();

/** A copy of plain data. @param depth how many levels of arrays and objects are copied */
export function snapshot<Value>(value: Value, depth = 4): Value {
  if (typeof value !== 'object' || value === null) return value;
  if (isDate(value)) return new Date(value) as Value;
  if (depth === 0 || issued.has(value)) return value;
  // A Buffer's own `slice` shares its memory.
  if (isTypedArray(value)) return Uint8Array.prototype.slice.call(value) as Value;
  if (Array.isArray(value)) return value.map((item) => snapshot(item, depth - 1)) as Value;
  if ((Object.getPrototypeOf(value) ?? Object.prototype) !== Object.prototype) return value;
  const copy = { ...value };
  for (const key in copy) copy[key] = snapshot(copy[key], depth - 1);
  return copy;
}
