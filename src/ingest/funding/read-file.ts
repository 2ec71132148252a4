// A file of funding rates: a time and a rate a row.
import { basename } from 'node:path';
import { UserError } from '../../contract/errors';
import type { ValueFlags } from '../../contract/importing';
import type { FundingRates } from '../../market/funding';
import { blameEncoding, openTable } from '../2-decode/open-table';
import type { Table } from '../2-decode/table';
import { words } from '../3-detect/column-names';
import { columnLabel } from '../3-detect/header';
import { type Candidates, entriesOf, ofSymbol, openValues, sourcesIn } from '../4-read/read-values';

const RATE = /^(?:last |realized |realised )?(?:funding ?rate|funding|rate)(?: pct| percent)?$|^资金费率$/;

function rateColumn(file: string, { header, free, numeric }: Candidates) {
  const named = free.filter((index) => RATE.test(words(header.names[index])));
  const choices = named.length > 0 ? named : numeric;
  if (choices.length !== 1)
    throw new UserError('funding-column-unclear', { file, choices: choices.map((at) => columnLabel(header, at)) });
  return { index: choices[0], isPercent: /%|pct|percent/i.test(header.names[choices[0]]) };
}

/** Returns how many rows had no rate. */
async function readRates(table: Table, flags: ValueFlags, ratesOf: (symbol: string) => FundingRates): Promise<number> {
  const { stated, forEach } = await openValues(table, { choose: (found) => rateColumn(table.name, found) }, flags);
  let skipped = 0;
  await forEach(stated ?? 0, ({ time, value, symbol, quote }) => {
    if (Number.isNaN(value)) return void skipped++;
    if (!Number.isFinite(time + value))
      throw new UserError('funding-bad-row', quote(Number.isNaN(time) ? 'time' : 'value'));
    ratesOf(symbol).push([time, value]);
  });
  return skipped;
}

/**
 * In the order written. An archive or a folder may hold several files.
 * @param own the dataset's symbol, which is taken from a file of several unless the flags name another
 */
export async function readFundingFile(
  file: string,
  flags: ValueFlags,
  own: string | undefined,
  scratch: string,
): Promise<{ rates: FundingRates; skipped: number }> {
  const bySymbol = new Map<string, FundingRates>();
  const ratesOf = entriesOf(bySymbol, () => []);
  let skipped = 0;
  for (const source of await sourcesIn(file, scratch, flags.encoding)) {
    const table = await openTable(source);
    skipped += await readRates(table, flags, ratesOf).catch(blameEncoding(table));
  }
  const rates = ofSymbol(bySymbol, flags.symbol ?? (bySymbol.size > 1 ? own : undefined));
  if (rates || bySymbol.size === 0) return { rates: rates ?? [], skipped };
  throw new UserError('funding-several-symbols', { file: basename(file), symbols: [...bySymbol.keys()] });
}
