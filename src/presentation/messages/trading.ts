import type { FrontEnd } from '../../contract/messages';
import type { TradingMessages } from '../../contract/messages/trading';
import { formatTime } from '../../contract/time';
import { counted, quoted, significant } from '../format';
import type { Wording } from './wording';

/** How a fact about the instrument is stated: by a flag of `datasets edit`, or by a field on the Data screen. */
const edit = (frontEnd: FrontEnd, flag: string, field: string): string =>
  frontEnd === 'cli' ? `"datasets edit NAME ${flag}"` : `“${field}” on the Data screen`;

const stateSpread = (frontEnd: FrontEnd): string =>
  `State the spread, in price units, with ${edit(frontEnd, '--cost spread=VALUE', 'Spread')}`;

const FAULTS = {
  crossed: 'the ask is often under the bid',
  empty: 'no bar has a spread above 0',
  'too-wide': 'the spread would be over a tenth of the price',
  unknown: 'the values cannot be those of a quote',
};

export const TRADING: Wording<TradingMessages> = {
  'spread-charged': ({ columns, usual, fraction }) =>
    `Fills pay the spread in ${quoted(columns)}. It is usually ${significant(usual, 3)}, or ${significant(1e4 * fraction, 2)} basis points.`,
  'ask-under-bid': ({ columns, count, first }) =>
    `By ${quoted(columns)}, the ask is under the bid in ${counted(count, 'bar')}, first at ${formatTime(first)}. Fills there pay the last sound spread.`,
  'spread-not-charged': ({ columns, fault }, frontEnd) =>
    `The spread in ${quoted(columns)} is not charged, because ${FAULTS[fault ?? 'unknown']}. ${stateSpread(frontEnd)}. If that is not the bid-ask spread, say so with ${edit(frontEnd, '--quotes no', 'Charge the spread')}.`,
  'spread-needed': ({ side }, frontEnd) =>
    `These bars are ${side}s and give no spread, so none is charged. A profit may be only the spread as it widens and narrows. ${stateSpread(frontEnd)}, or import both sides.`,
};
