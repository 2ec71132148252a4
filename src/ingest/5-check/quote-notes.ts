// The part of the report that says what spread fills will pay.
import { message, type Message } from '../../contract/messages';
import type { Side } from '../../contract/results';
import type { Bars } from '../../market/bars';
import type { QuotesRead } from '../../market/quotes';
import { warning } from '../shared/stored-notes';

export function noteSpread(read: QuotesRead | null, { time, close }: Bars, side: Side): Message[] {
  if (!read) return side === 'mid' ? [] : [warning(message('spread-needed', { side }))];
  const { columns, fault, crossed, usual } = read;
  if (fault) return [warning(message('spread-not-charged', { columns, fault }))];
  const notes = [message('spread-charged', { columns, usual, fraction: usual / close[close.length - 1] })];
  if (crossed.length > 0)
    notes.push(warning(message('ask-under-bid', { columns, count: crossed.length, first: time[crossed[0]] })));
  return notes;
}
