import { expect, test } from 'vitest';
import { z } from 'zod';
import { PickedPaths } from '../../electron/picked-paths';
import { operations } from '../../src/contract/operations';

const picked = new PickedPaths();
picked.admit(['/picked.csv']);

test('a path must have been picked, whether it is required, optional or in a list', () => {
  const inputs = (path: string) => ({
    importModel: { file: path },
    backtest: { dataset: 'd', positions: path },
    importDataset: { name: 'd', files: ['/picked.csv', path] },
  });
  for (const [name, input] of Object.entries(inputs('/picked.csv'))) picked.check(operations[name].input, input);
  for (const [name, input] of Object.entries(inputs('/other.csv'))) {
    expect(() => picked.check(operations[name].input, input), name).toThrow('/other.csv is not one');
  }
});

test('a file picked for reading cannot be written, and a destination is written once and never read', () => {
  const write = (file: string) => () => picked.check(operations.exportModel.input, { model: 'm', file });
  expect(write('/picked.csv')).toThrow('writes only');
  picked.admitDestination('/out.holdout');
  expect(() => picked.check(operations.importModel.input, { file: '/out.holdout' })).toThrow('opens only');
  expect(write('/out.holdout')).not.toThrow();
  expect(write('/out.holdout')).toThrow('writes only');
});

test('every export marks its file as written', () => {
  const exports = Object.entries(operations).filter(
    ([name, { input }]) => /^(export|save)/.test(name) && input.shape.file,
  );
  expect(exports.length).toBeGreaterThanOrEqual(2);
  for (const [name, { input }] of exports)
    expect(() => picked.check(input, { file: '/picked.csv' }), name).toThrow('writes only');
});

// The JSON schema is a second, independent reading of where the contract has paths.
test('no operation has a path where the check would miss it', () => {
  const withPaths = (node) =>
    node.isPath
      ? ['/other.csv']
      : [
          ...Object.entries(node.properties ?? {}).flatMap(([key, field]) =>
            withPaths(field).map((v) => ({ [key]: v })),
          ),
          ...(node.items ? withPaths(node.items).map((value) => [value]) : []),
          ...(node.additionalProperties ? withPaths(node.additionalProperties).map((key) => ({ key })) : []),
          ...(node.anyOf ?? node.oneOf ?? []).flatMap(withPaths),
        ];
  const cases = Object.entries(operations).flatMap(([name, { input }]) =>
    withPaths(z.toJSONSchema(input, { io: 'input', unrepresentable: 'any' })).map((value) => ({ name, input, value })),
  );
  expect(cases.length).toBeGreaterThanOrEqual(4);
  for (const { name, input, value } of cases) expect(() => picked.check(input, value), name).toThrow('is not one');
});
