import { z } from 'zod';
import { UserError } from '../src/contract/errors';

/** Every value in a checked input that its schema marks as a path. */
function pathsIn(schema: z.core.$ZodType, value: unknown): unknown[] {
  if (value === undefined || value === null) return [];
  if (z.globalRegistry.get(schema)?.isPath) return [value];
  if (schema instanceof z.ZodObject) {
    return Object.entries(schema.shape).flatMap(([key, field]) => pathsIn(field, Reflect.get(Object(value), key)));
  }
  if (schema instanceof z.ZodArray) return [value].flat().flatMap((item) => pathsIn(schema.element, item));
  if (schema instanceof z.ZodUnion) return schema.options.flatMap((option) => pathsIn(option, value));
  const { innerType } = schema._zod.def as { innerType?: z.core.$ZodType };
  return innerType ? pathsIn(innerType, value) : [];
}

/** The files that the user has chosen in a dialog or dropped: the only ones outside the workspace that a window may name. */
export class PickedPaths {
  readonly #paths = new Set<unknown>();

  admit(paths: string[]): string[] {
    for (const path of paths) this.#paths.add(path);
    return paths;
  }

  check(schema: z.ZodType, input: unknown): void {
    const [stranger] = pathsIn(schema, input).filter((path) => !this.#paths.has(path));
    if (stranger) throw new UserError(`Holdout opens only files that you pick or drop, and ${stranger} is not one.`);
  }
}
