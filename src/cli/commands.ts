// Turns the contract's operations into commands, and a command line back into a request.
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { Command, Option } from 'commander';
import { z } from 'zod';
import { description, version } from '../../package.json';
import { readNumber } from '../contract/entries/numbers';
import { UserError } from '../contract/errors';
import type { Operation } from '../contract/operation';
import { type OperationName, operations } from '../contract/operations';
import { readValue } from '../contract/setting-fields';
import { dotted } from '../contract/settings';
import { readSettings } from '../operations/front-end';
import { asPlainFile } from './piped-input';

export interface Shared {
  workspace?: string;
  json?: boolean;
}

/** npm runs scripts from the package's folder, and says where the caller was. */
export function fromCaller(path: string): string {
  const { INIT_CWD, npm_lifecycle_event: script } = process.env;
  return resolve(script === 'holdout' && INIT_CWD ? INIT_CWD : '.', path);
}

function unwrapped(schema: z.ZodType): z.ZodType {
  const wraps = schema instanceof z.ZodOptional || schema instanceof z.ZodDefault || schema instanceof z.ZodNullable;
  return wraps ? unwrapped(schema.unwrap() as z.ZodType) : schema;
}

async function convert(field: z.ZodType, value: unknown): Promise<unknown> {
  const schema = unwrapped(field);
  if (Array.isArray(value))
    return Promise.all(value.map((item) => convert((schema as z.ZodArray<z.ZodType>).element, item)));
  if (typeof value !== 'string') return value;
  if (schema.meta()?.isPath)
    return schema.meta()?.isWritten ? fromCaller(value) : asPlainFile(value, fromCaller(value));
  if (schema instanceof z.ZodNumber) return readNumber(value, { whole: schema.format === 'safeint' }) ?? value;
  return schema instanceof z.ZodObject ? readValue(value) : value;
}

function readConfig(path: string): object {
  const config = readValue(new TextDecoder().decode(readFileSync(fromCaller(path))));
  if (config?.constructor !== Object) throw new UserError('config-not-an-object', { path });
  return config;
}

async function settingsFrom({ config, set = [] }: { config?: string; set?: string[] }): Promise<object> {
  if (config === undefined && set.length === 0) return {};
  const flags = set.map((pair): [string, unknown] => {
    const [, key, value] = /^([^=]+)=(.*)$/s.exec(pair) ?? [];
    if (key === undefined) throw new UserError('set-without-value', { given: pair });
    return [key.trim(), readValue(value)];
  });
  // Read here, so that a request holds 0.0005 however that was typed.
  return readSettings(Object.fromEntries([...(config === undefined ? [] : dotted(readConfig(config))), ...flags]));
}

const repeated = (value: string, earlier: string[] = []): string[] => [...earlier, value];

function optionsFor(field: string, schema: z.ZodType): Option[] {
  if (field === 'settings') {
    return [
      new Option('--set <key=value>', 'one setting; repeat it for more').argParser(repeated),
      new Option('--config <file>', 'settings as nested JSON; --set overrides them'),
    ];
  }
  const inner = unwrapped(schema);
  const flag = `--${field.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
  const option = new Option(
    inner instanceof z.ZodBoolean ? flag : `${flag} <value>`,
    schema.description ?? inner.description,
  );
  if (inner instanceof z.ZodArray) option.argParser(repeated);
  const variable = inner.meta()?.variable;
  if (typeof variable === 'string') option.env(variable);
  return [option.makeOptionMandatory(!schema.safeParse(undefined).success)];
}

/** Commander quotes an option that it does not know, with its value. */
export const withoutPasswords = (text: string): string => text.replace(/:\/\/.*@/g, '://…@');

export function buildProgram(run: (name: OperationName, request: unknown, shared: Shared) => Promise<void>): Command {
  const program = new Command('holdout')
    .description(description)
    .version(version)
    .option('--workspace <dir>', "the folder of datasets and models (default: the one in the app's Settings)")
    .option('--json', 'print one JSON value')
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({
      outputError: (text, write) =>
        write(
          `${withoutPasswords(text)
            .replace(/^error/, 'holdout')
            .trim()
            .replace('\n', ' ')}\n`,
        ),
    })
    .exitOverride();

  for (const [name, { command, summary, input }] of Object.entries(operations) as [OperationName, Operation][]) {
    if (command === undefined) continue;
    const [, group, rest] = /^(?:(\w+) (?=\w))?(.*)$/.exec(command) as string[];
    const parent = group ? (program.commands.find((made) => made.name() === group) ?? program.command(group)) : program;
    const made = parent.command(rest).description(summary);
    if (group) parent.description(parent.commands.map((child) => child.name()).join(', '));

    const fields = Object.entries(input.shape) as [string, z.ZodType][];
    const positional = made.registeredArguments.map((argument) => argument.name());
    // A formula may begin with a minus sign.
    if (positional.includes('formulas')) made.allowUnknownOption();
    for (const [field, schema] of fields.filter(([field]) => !positional.includes(field))) {
      for (const option of optionsFor(field, schema)) made.addOption(option);
    }
    made.action(async () => {
      const given = {
        ...made.opts(),
        ...Object.fromEntries(positional.map((field, i) => [field, made.processedArgs[i]])),
      };
      const valueOf = (field: string, schema: z.ZodType): unknown =>
        field === 'settings' ? settingsFrom(given) : convert(schema, given[field]);
      const values = await Promise.all(fields.map(async ([field, schema]) => [field, await valueOf(field, schema)]));
      return run(name, Object.fromEntries(values), program.opts());
    });
  }
  return program;
}
