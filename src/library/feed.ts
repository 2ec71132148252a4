// A program's bars as a session takes them. What the loaded bars would have paid or read must come with each new one.
import { UserError } from '../contract/errors';
import type { AccountConfig } from '../contract/results';
import { BarRule, type Market } from '../market/bars';
import { parseTime } from '../market/clock';
import { partAbove } from '../market/quotes';
import type { FeedBar } from '../simulation/session/slice';
import { isInstant, toMicroseconds } from './calls';
import type { Bar } from './types';

/** One instrument of a session. */
export interface Fed {
  market: Market;
  account: Pick<AccountConfig, 'quotes'>;
  /** Its latest bar. */
  latest?: FeedBar;
}

function numberIn(value: unknown, field: string, least = -Infinity): number {
  if (!Number.isFinite(value) || (value as number) < least) throw new UserError('bar-lacks-field', { field });
  return value as number;
}

export const timeOf = (time: unknown): number =>
  typeof time === 'string' ? parseTime(time) : isInstant(time) ? toMicroseconds(time) : NaN;

/** As with a column of spreads, the open takes the wider of the two closes around it. */
function quotesOf(bar: Bar, { account, market, latest }: Fed): Partial<FeedBar> {
  const spread = numberIn(bar.spread, 'spread', 0);
  const above = partAbove(account.quotes?.side ?? 'mid');
  const isTick = market.interval === null;
  const atOpen = isTick ? spread : Math.max(spread, (latest?.bidClose ?? 0) + (latest?.askClose ?? 0));
  return {
    bidOpen: atOpen * (1 - above),
    askOpen: atOpen * above,
    bidClose: spread * (1 - above),
    askClose: spread * above,
  };
}

/** What the loaded bars would have said of a new bar. It is at the price level of the one before. */
function factsOf(bar: Bar, fed: Fed): Partial<FeedBar> {
  const { market, latest } = fed;
  const isUntraded = bar.volume === 0 && Boolean(market.bars.volume?.findLast(Boolean));
  return {
    ...(market.adjustment && {
      adjustment: latest?.nextAdjustment ?? latest?.adjustment,
      firstFactors: market.firstFactors,
    }),
    ...(market.quotes && quotesOf(bar, fed)),
    ...(market.funding && { funding: numberIn(bar.funding, 'funding') }),
    ...(isUntraded && { rules: BarRule.untraded }),
  };
}

/** @param names the extra columns that the session reads */
export function toFeedBar(bar: Bar, fed: Fed, names: string[]): FeedBar {
  const { symbol, open, high, low, close } = bar;
  const cellOf = (name: string): number => {
    const cell = bar.columns?.[name];
    return cell === null || Number.isNaN(cell) ? NaN : numberIn(cell, `columns[${JSON.stringify(name)}]`);
  };
  return {
    ...(bar.stored ?? factsOf(bar, fed)),
    ...{ symbol, time: timeOf(bar.time), open, high, low, close },
    ...(fed.market.bars.volume && { volume: numberIn(bar.volume, 'volume') }),
    columns: Object.fromEntries(names.map((name) => [name, cellOf(name)])),
  };
}

export function fromFeedBar({ symbol, time, open, high, low, close, volume, columns, ...stored }: FeedBar): Bar {
  return { ...(symbol && { symbol }), time: time / 1000, open, high, low, close, volume, columns, stored };
}
