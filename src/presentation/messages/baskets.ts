import type { BasketMessages } from '../../contract/messages/baskets';
import { counted, listed } from '../format';
import type { Wording } from './wording';

export const BASKETS: Wording<BasketMessages> = {
  'not-for-basket': ({ name }) => `"${name}" is a basket, and this works on one instrument at a time.`,
  'setting-for-basket': ({ key }) => `The setting ${key} is for a basket, and this dataset is one instrument.`,
  'basket-setting-refused': ({ key }) =>
    key === 'quantity'
      ? 'A basket is sized by capital, so it takes no quantity. Set capital or volTarget.'
      : key === 'paperFee'
        ? 'paperFee is a fee for one unit of one instrument, and a basket has many. Leave it unset.'
        : "This basket's daily bars may close hours apart, so a fill at the close could use a price that came later. Leave fill unset, or give every member the same trading hours.",
  'neutral-long-only': () =>
    'A market-neutral portfolio needs shorts, so it cannot be long only. Unset one of the two.',
  'preset-not-for-basket': ({ preset }) =>
    `The preset ${preset} repeats a published study of one instrument, so it takes no basket.`,
  'test-from-conflict': () => 'testFrom and testShare both say where the test ranges begin. Set only one.',
  'test-from-outside': ({ date, first, last }) =>
    `testFrom is ${date}, but the bars run from ${first} to ${last}. Choose a date with bars before it and after it.`,
  'positions-need-symbol': ({ file }) =>
    `${file} does not say which member each position is in. For a basket, give it the columns time, symbol, and position or weight; or a column for each member.`,
  'positions-unknown-symbols': ({ file, dataset, symbols }) =>
    `${file} holds positions in ${listed(symbols, 5)}, which the basket "${dataset}" does not have. Correct ${symbols.length > 1 ? 'those symbols' : 'that symbol'}, or remove the rows.`,
  'positions-leave-out': ({ isClosed }) =>
    isClosed
      ? 'The file lists a whole portfolio at each time, so a member that a time leaves out is closed there.'
      : 'The file never closes a member, so each is held through the times that leave it out, and they pile up. If it is to be closed there, write a 0 for it.',
  'funding-not-exported': ({ names }) =>
    `The funding rates of ${listed(names, 5)} are not in the file. Give them again after you import it, or no funding is charged.`,
  'wide-signals': () =>
    'The file holds only -1, 0 and 1, so they are positions, and the allocation sizes them. To trade them as weights, set allocation to none.',
  'positions-lack-members': ({ symbols }) =>
    `The file has no positions for ${counted(symbols.length, 'member')} (${listed(symbols, 5)}), so ${symbols.length > 1 ? 'they are' : 'it is'} flat.`,
  'of-members': ({ symbols: [first, ...others], warning }) =>
    `${first}: ${warning}${others.length > 0 ? ` The like is true of ${listed(others, 5)}.` : ''}`,
  'weights-ignore-stops': () =>
    "A basket's weights are those wanted before stops and targets. A member that one of those has closed still shows its weight.",
  'trained-member-by-member': ({ preset }) =>
    `The preset ${preset} learns from each member by itself, sized to one volatility. It does not see the allocation or the portfolio's limits while it learns. Every result does use them.`,
  'no-such-part': ({ symbol }) => `This backtest has no member named "${symbol}".`,
  'member-has-no-bars': ({ symbol }) => `${symbol} has no bars in the dates of this backtest, so it had no part in it.`,
  'not-a-portfolio': () => 'This backtest is of one instrument, so it has no members.',
  'compared-keeps-sizing': ({ gives }) =>
    gives === 'weights'
      ? 'Its weights are traded as they are, with no allocation or volatility target.'
      : 'It keeps its own allocation, volatility target and limits, since its positions are not weights.',
  survivors: () =>
    'A list of instruments that was picked today holds only those that survived. That flatters every result on it, and long ones most.',
  'other-currencies': ({ currency, symbols }) =>
    `Prices are not in ${currency} for ${counted(symbols.length, 'member')} (${listed(symbols, 5)}). Each counts by its return in its own currency, as if that were hedged at no cost, and is not rounded to lots.`,
  'members-under-one-lot': ({ symbols }) =>
    `The capital is too small for one lot of ${listed(symbols, 5)} at the weights that were wanted, so ${symbols.length > 1 ? 'they were' : 'it was'} never traded.`,
};
