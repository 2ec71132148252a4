import type { FrontEnd } from '../../contract/messages';
import type { TradingMessages } from '../../contract/messages/trading';
import { formatTime } from '../../contract/time';
import { counted, exact, grouped, money, percent, quoted, significant } from '../format';
import { asEdit, option } from './import-options';
import { at } from './ingest';
import type { Wording } from './wording';

/** How a fact about the instrument is stated: by a flag of `datasets edit`, or by a field on the Data screen. */
const edit = (frontEnd: FrontEnd, flag: string, field: string): string =>
  ({ cli: `"datasets edit NAME ${flag}"`, window: `“${field}” on the Data screen`, library: asEdit(flag) })[frontEnd];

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

  'funding-column-unclear': ({ file, choices }) =>
    `${file} has ${choices.length > 0 ? `several columns that could be the rate (${quoted(choices)})` : 'no column of rates'}. Name one funding_rate.`,
  'funding-bad-row': ({ place, text }) =>
    `${at(place)}: "${text}" is not a time or a funding rate. Correct or remove the row.`,
  'funding-several-symbols': ({ file, symbols }, frontEnd) =>
    `${file} holds the funding of ${quoted(symbols)}. Choose one with ${option('--symbol', frontEnd)}.`,
  'funding-repeats': ({ source, time }) => `${source} has two different funding rates for ${formatTime(time)}.`,
  'funding-empty': ({ source }) => `${source} holds no funding rate.`,
  'funding-outside-bars': ({ source, first, last, from, to }) =>
    `The funding in ${source} (${formatTime(first)} to ${formatTime(last)}) does not overlap the bars (${formatTime(from)} to ${formatTime(to)}).`,
  'funding-too-high': ({ source, rate }) =>
    `A funding rate of ${significant(rate, 3)} in ${source} would be ${percent(rate, 2)} for one payment. Write rates as fractions (0.0001) or with a percent sign (0.01%), and not as annual rates.`,
  'funding-no-column': ({ column, columns }) =>
    `The dataset has no column "${column}" to take funding from. Its extra columns: ${quoted(columns, 12) || 'none'}.`,
  'funding-column-unsteady': ({ column }) =>
    `"${column}" changes between funding times, so it does not show which rates were paid. Give a file of the paid rates.`,
  'funding-column-unused': ({ column, cause }, frontEnd) =>
    `Funding was not taken from "${column}". ${cause ?? `It is not paid every 8 hours. If its rates are those that were paid, use ${edit(frontEnd, `--funding-column ${column}`, 'Funding')}.`}`,
  'funding-not-one-source': (_, frontEnd) =>
    `Give only one of ${frontEnd === 'library' ? 'funding, fundingColumn and dropFunding' : '--funding, --funding-column and --drop-funding'}.`,
  'funding-lost': ({ source }, frontEnd) =>
    `The funding rates from ${source} are missing from this workspace, or damaged. Add the same rates again with ${edit(frontEnd, '--funding FILE', 'Funding')}.`,
  'funding-incomplete': ({ first, last, gaps }, frontEnd) =>
    `The funding rates run only from ${first} to ${last}${gaps ? `, with ${counted(gaps.length, 'gap')} (the first from ${gaps[0].from} to ${gaps[0].to})` : ''}, so the other bars pay none. Add the rest with ${edit(frontEnd, '--funding FILE', 'Funding')}.`,

  'impact-needs-volume': (_, frontEnd) =>
    `costs.impact needs bars whose volume counts the units that traded. These are ticks, or have no such volume. Set it to 0, or say that the volume counts units with ${edit(frontEnd, '--volume units', 'Volume counts')}.`,
  'stops-filled-well': ({ count, gain }) =>
    `${counted(count, 'stop')} filled at their own price inside a bar. At the closes of those bars, they would have made ${money(gain)} less. Prices may have jumped past them, and a real stop would slip. Try shorter bars, wider stops or more slippage.`,
  'prices-reach-zero': ({ lowest }) =>
    `These prices go down to ${exact(lowest)}, so a percentage of the price means little, and near zero it costs almost nothing. Trade a quantity, state costs per unit and as a spread, and set stops in ATR.`,
  'quantity-needed': (_, frontEnd) =>
    `These prices reach zero or less, so a position cannot be sized by capital. ${{ cli: 'Give its units, as in --set quantity=1', window: 'Give its units in “Quantity”', library: 'Give its units, as in settings: { quantity: 1 }' }[frontEnd]}.`,
  'needs-prices-above-zero': ({ what }, frontEnd) =>
    `These prices reach zero or less, so they have no returns. ${
      {
        features: `Built-in inputs are made of returns. Use formulas of differences in their place${frontEnd === 'cli' ? ', as in --set "features=change(close, 1) / atr(14), zscore(close, 50)"' : ', such as change(close, 1) / atr(14) or zscore(close, 50)'}.`,
        impact: 'costs.impact is worked out from returns. Set it to 0, and state a spread in its place.',
        scan: 'A scan tests forecasts of returns. Backtest a rule in its place, or import a series that is adjusted by ratio.',
        power: 'A test of power plants its edges in returns. Import a series that is adjusted by ratio.',
      }[what]
    }`,
  'sizing-conflict': ({ key }, frontEnd) =>
    `${key} sizes positions by money, and quantity fixes their units, so they cannot both be set. ${{ cli: 'Add --set quantity=null', window: 'Empty “Quantity”', library: 'Add quantity: null' }[frontEnd]}, or leave out ${key}.`,
  'quantity-not-lots': ({ quantity, lot }) =>
    `The quantity ${exact(quantity)} is not a whole number of lots. This instrument trades in lots of ${exact(lot)}.`,
  'capital-under-one-lot': ({ fraction, capital, needed, currency }) =>
    `A capital of ${grouped(capital)} ${currency} is too small for one lot on ${percent(fraction, 1)} of the bars, so no position can be opened there. A capital of ${grouped(Math.ceil(needed))} ${currency} is enough for all. To trade on margin, set a quantity.`,
  'positions-under-one-lot': ({ fraction }) =>
    `By size, ${percent(fraction, 0)} of the wanted positions are under half a lot, so they were not opened. Raise the capital or the quantity to trade them.`,
  'weights-traded': ({ largest }) =>
    `The file's weights were traded, as fractions of capital. Its largest position is ${significant(largest, 3)} times the capital.`,

  'currency-assumed': (_, frontEnd) =>
    `No name shows which pair this is, so money is labelled USD. It is counted in the pair's second currency, such as JPY for USDJPY. Set that with ${edit(frontEnd, '--currency CODE', 'Currency')}.`,
  'currency-differs': ({ name, quoted }, frontEnd) =>
    `By its name, the prices of "${name}" are in ${quoted}. So is all money here, though it is labelled USD. Set the currency with ${edit(frontEnd, `--currency ${quoted}`, 'Currency')}.`,
  'ruined-by-leverage': ({ value, capital, currency }) =>
    `A full position is worth ${grouped(value)} ${currency}, which is ${significant(value / capital, 2)} times the capital of ${grouped(capital)} ${currency}. Capital is counted in the currency of the prices. Raise it, or lower the quantity.`,
};
