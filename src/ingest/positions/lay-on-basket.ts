// From a file of many symbols to a basket's positions. Each symbol's rows are laid as those of one instrument are.
import { type BasketMember, type Dataset, symbolsOf } from '../../contract/datasets';
import { UserError } from '../../contract/errors';
import { message, type Message } from '../../contract/messages';
import { isDaily } from '../../contract/trading-dates';
import type { Caveat } from '../../contract/verdict';
import { setColumn } from '../../market/basket';
import type { Basket, Market } from '../../market/bars';
import { firstRowFrom, memberRows, type Rows } from '../../market/ranges';
import type { PathOrSource } from '../1-unpack/unpack';
import { words } from '../3-detect/column-names';
import { layPositions } from './lay-on-bars';
import { type PositionsFile, type PositionsReading, readPositions, readPositionsBySymbol } from './read-file';
import { atEveryTime, meaningOfGaps, type Rebalances, rebalancesOf } from './rebalances';

/** The rows of each member that the file names, by the member's index. */
async function readByMember(path: PathOrSource, reading: PositionsReading, basket: Dataset) {
  const { symbol } = reading;
  const bySymbol =
    symbol === undefined
      ? await readPositionsBySymbol(path, reading)
      : new Map([[symbol, await readPositions(path, reading)]]);
  const [{ name: file }] = bySymbol.values();
  const names = symbolsOf(basket);
  if (bySymbol.has('') && (names.length > 1 || bySymbol.size > 1))
    throw new UserError('positions-need-symbol', { file });

  const plain = names.map(words);
  const indexOf = (own: string): number =>
    own === '' ? 0 : names.includes(own) ? names.indexOf(own) : plain.indexOf(words(own));
  // Cash is whatever is not in a member.
  for (const own of bySymbol.keys())
    if (bySymbol.size > 1 && words(own) === 'cash' && indexOf(own) < 0) bySymbol.delete(own);
  // To leave them out would test another portfolio than the file's.
  const symbols = [...bySymbol.keys()].filter((own) => indexOf(own) < 0);
  if (symbols.length > 0) throw new UserError('positions-unknown-symbols', { file, dataset: basket.name, symbols });
  return new Map([...bySymbol].map(([own, rows]) => [indexOf(own), rows]));
}

/** Whether a wide file holds signals: only -1, 0 and 1, and more than one portfolio could hold as weights. */
export async function holdsSignals(path: PathOrSource, reading: PositionsReading): Promise<boolean> {
  const files = await readPositionsBySymbol(path, { ...reading, weights: { limit: Number.MAX_VALUE } });
  const all = [...files.values()].map(({ rows }) => rows);
  const isWhole = all.every(({ position }) => position.every((one) => !one || Math.abs(one) === 1));
  return isWhole && [...rebalancesOf(all).values()].some(({ gross }) => gross > 1);
}

/** Whether a member's rows go by the basket's clock through its own holidays, as exported signals do. */
function followsBasket({ rows: { time, wall, position } }: PositionsFile, market: Market, member: number): boolean {
  const clock = market.bars.time;
  const [first, last] = [position.findIndex(Number.isFinite), position.findLastIndex(Number.isFinite)];
  const timeOf = (at: number): number => (Number.isNaN(time[at]) && isDaily(market) ? wall[at] : time[at]);
  const start = firstRowFrom(clock, timeOf(first));
  for (let at = 0; at < position.length; at++) {
    if (at >= first && (timeOf(at) !== clock[start + at - first] || Number.isNaN(position[at]))) return false;
  }
  const own = memberRows(market.basket as Basket, member, { start, end: start + last + 1 - first });
  return own.end - own.start < last + 1 - first;
}

/** Writes one member's column, and gives the basket's rows that its part of the file covers. */
function layMember(
  file: PositionsFile,
  zone: string | undefined,
  { dataset, market }: { dataset: Dataset; market: Market },
  member: number,
  all: Float32Array,
  times: Rebalances,
) {
  const basket = market.basket as Basket;
  const { market: own, slots, end } = basket.members[member];
  if (followsBasket(file, market, member)) {
    const laid = layPositions(file, zone, dataset, market);
    for (let row = slots[0]; row < Math.min(end, laid.positions.length); row++)
      all[row * basket.members.length + member] = laid.positions[row];
    return laid;
  }
  const lay = (rows: PositionsFile['rows']) =>
    layPositions({ ...file, rows }, zone, (dataset.members as BasketMember[])[member], own);
  // If the file's times open periods, so do those of a symbol that has too few rows to show it.
  const filled = times.size <= market.bars.time.length / 2 ? atEveryTime(file.rows, times, false) : file.rows;
  let laid = lay(file.rows);
  const byFile = filled === file.rows ? null : lay(filled);
  if (byFile?.warnings.some(({ code }) => code === 'positions-for-periods')) laid = byFile;
  setColumn(basket, all, member, laid.positions);
  return {
    ...laid,
    rows: { start: slots[laid.rows.start], end: slots[laid.rows.end - 1] + 1 },
    until: slots[laid.until - 1] + 1,
  };
}

/** A row for each of the basket's, and a column for each member. A member that the file does not name is flat. */
export async function basketPositionsFromFile(
  path: PathOrSource,
  reading: PositionsReading,
  dataset: Dataset,
  market: Market,
) {
  const files = await readByMember(path, reading, dataset);
  const names = symbolsOf(dataset);
  const positions = new Float32Array(market.bars.time.length * names.length);
  const held = [...files].filter(([, { rows }]) => rows.position.some(Boolean));
  const [[, { warnings: ofFile }]] = files;
  const written = [...files.values()].map(({ rows }) => rows);
  const times = rebalancesOf(written);
  const gaps = meaningOfGaps(written, times);

  const rows: Rows = { start: Infinity, end: 0 };
  let until = 0;
  const caveats = new Set<Caveat>();
  // The same doubt is usually true of many members, and is told once.
  const doubts = new Map<string, { warning: Message; symbols: string[] }>();
  for (const [member, file] of held.length > 0 ? held : files) {
    const own = { ...file, rows: gaps === 'closed' ? atEveryTime(file.rows, times, true) : file.rows, warnings: [] };
    const laid = layMember(own, reading.zone, { dataset, market }, member, positions, times);
    [rows.start, rows.end] = [Math.min(rows.start, laid.rows.start), Math.max(rows.end, laid.rows.end)];
    until = Math.max(until, laid.until);
    for (const caveat of laid.caveats) caveats.add(caveat);
    for (const warning of laid.warnings) {
      const doubt = doubts.get(warning.code) ?? { warning, symbols: [] };
      doubts.set(warning.code, { ...doubt, symbols: [...doubt.symbols, names[member]] });
    }
  }

  const unnamed = names.filter((_, member) => {
    const { start, end } = memberRows(market.basket as Basket, member, rows);
    return start < end && !files.has(member);
  });
  const warnings = [
    ...ofFile,
    ...(gaps === 'held' ? [] : [message('positions-leave-out', { isClosed: gaps === 'closed' })]),
    ...[...doubts.values()].map((doubt) => message('of-members', doubt)),
    ...(unnamed.length > 0 ? [message('positions-lack-members', { symbols: unnamed })] : []),
  ];
  return { positions, warnings, caveats: [...caveats], rows, until };
}
