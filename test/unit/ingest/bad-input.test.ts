import { truncateSync } from 'node:fs';
import { gzipSync, zipSync } from 'fflate';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { UserError } from '../../../src/contract/errors';
import { perform } from '../../../src/operations/perform';
import { fuzzing } from '../../support/fuzz';
import {
  context,
  csv,
  DAY_MS,
  expected,
  HEADER,
  HOUR_MS,
  MINUTE_MS,
  plain,
  read,
  walk,
  write,
  readSource,
} from './support';

describe('bad input', () => {
  const zeros = new Uint8Array(4e6);

  test.each([
    ['nothing', '', /is empty/],
    ['only a header', [HEADER], /no rows of data/],
    ['no dates', ['a,b', '1,2', '3,4'], /no column of dates/],
    [
      'no prices',
      ['date,volume,rsi', '2024-01-01,5,50', '2024-01-02,9,80', '2024-01-03,7,20'].map((line) => `${line},1`),
      /no closing or trade price/,
    ],
    ['a picture', new Uint8Array([137, 80, 78, 71, 0, 0, 0, 13]), /is not text/],
    ['cut JSON', '[[1,2],[3', /not valid JSON/],
    [
      'a cut archive',
      gzipSync(Buffer.from(csv(walk(500, DAY_MS)).join('\n'))).slice(0, 2000),
      /this gzip file is cut short or damaged/,
    ],
    ['a cut zip', zipSync({ 'a.csv': Buffer.from(HEADER) }).slice(0, 60), /this zip file is cut short or damaged/],
    ['a workbook that is none', zipSync({ 'xl/workbook.xml': Buffer.from('<a') }), /this Excel file is cut short/],
    ['cut Parquet', 'PAR1 and no more', /this Parquet file is cut short or damaged/],
    ['cut Feather', 'ARROW1 and no more', /this Feather file is cut short or damaged/],
    ['JSON with a stray mark', '[{"t":1,"c":2},{"t":2;"c":3}]', /not valid JSON near “.*"t":2;/],
    ['one endless line', 'a'.repeat(3e6), /line of over 1 MB/],
    [
      'rounded stamps',
      [HEADER, ...walk(50, MINUTE_MS).map((r) => [r.ms.toExponential(5), ...r.ohlcv].join())],
      /repeat a time with other prices/,
    ],
  ])('%s is refused with its cause', async (_, content, message) => {
    await expect(read(content)).rejects.toThrow(message);
  });

  test('advice names a flag on the command line, and a field in the window', async () => {
    const files = [write(['date,close', '01/02/2024,5', '01/03/2024,6'])];
    const problemIn = async (frontEnd) => (await perform('previewImport', { files }, { ...context, frontEnd })).problem;
    expect(await problemIn('cli')).toContain('Give --date-order dmy for 2024-02-01');
    expect(await problemIn('window')).toContain('Set “Date order” to dmy for 2024-02-01');
  });

  test('a file of far too many bars is refused from its first lines', async () => {
    const file = write(csv(walk(5000, MINUTE_MS)));
    // The rest is a hole, which would be refused for another reason if it were read.
    truncateSync(file, 3e9);
    await expect(readSource({ files: [file] })).rejects.toThrow(/at most 25,000,000 bars.*--interval/);
  });

  test('an archive that unpacks far past its size is refused', async () => {
    const member = gzipSync(zeros);
    await expect(read(Buffer.concat(Array(50).fill(member)))).rejects.toThrow(/unpacks to over 200 times/);
    const nested = [1, 2, 3, 4, 5].reduce((inner) => zipSync({ 'a.zip': inner }), new Uint8Array(1));
    await expect(read(nested)).rejects.toThrow(/archives within archives/);
  });

  test('a damaged file gives sound bars or a one-line message, never a crash', async () => {
    const rows = walk(30, HOUR_MS);
    const originals = [
      csv(rows).join('\n'),
      rows.map((r) => [`${r.D}.${r.M}.${r.Y}`, r.h + r.m, ...r.ohlcv].join(';')).join('\n'),
      JSON.stringify(expected(rows)),
    ];
    const piece = fc.constantFrom(
      '',
      ',',
      ';',
      '\n',
      '"',
      '-',
      '.',
      ' ',
      ':',
      '9999',
      'e9',
      'x',
      '[',
      '}',
      'null',
      '/',
    );
    const edits = fc.array(fc.tuple(fc.nat(1500), fc.oneof(fc.nat(3), fc.nat(2000)), piece), { maxLength: 12 });
    await fc.assert(
      fc.asyncProperty(fc.constantFrom(...originals), edits, async (original, changes) => {
        const text = changes.reduce(
          (text, [at, length, put]) => text.slice(0, at) + put + text.slice(at + length),
          original,
        );
        const result = await read(text).catch((error) => error);
        if (result instanceof Error) {
          expect(result).toBeInstanceOf(UserError);
          return void expect(result.message).not.toMatch(/\n|could not be read|undefined/);
        }
        for (const [row, [time, open, high, low, close, volume = 0]] of plain(result.bars).entries()) {
          expect(
            low > -Infinity &&
              low <= Math.min(open, close) &&
              high >= Math.max(open, close) &&
              high < Infinity &&
              volume >= 0,
          ).toBe(true);
          expect(time).toBeGreaterThanOrEqual((result.bars.time[row - 1] ?? -Infinity) / 1000);
        }
      }),
      fuzzing(200),
    );
  });
});
