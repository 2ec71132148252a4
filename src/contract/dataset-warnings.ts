import { proposalCount } from './baskets';
import { quoteCurrencyIn } from './currency';
import type { Dataset } from './datasets';
import { unfundedFraction } from './instrument';
import { type Join, joinedFor } from './joins';
import { type Message, message } from './messages';
import { someSymbols } from './messages/basket-data';
import { DAY } from './time';
import { dateShiftOf } from './trading-dates';

/** A weekend and a holiday. */
const USUAL_CLOSURE = 4 * DAY;

function joinWarnings({ last, interval }: Dataset, { name, until, isLate, isReplaced }: Join) {
  const endsEarly = 1000 * (Date.parse(last.time) - Date.parse(until)) > USUAL_CLOSURE + (interval ?? 0);
  return [
    isReplaced === true && message('joined-replaced', { name }),
    endsEarly && message('joined-ends-early', { name, until }),
    isLate && message('joined-late', { name }),
  ];
}

function lacksFunding({ instrument: { funding }, first, last }: Dataset): boolean {
  const [from, to] = [first, last].map(({ time }) => 1000 * Date.parse(time));
  return funding !== undefined && unfundedFraction(funding, from, to) > 0.01;
}

function memberWarnings({ name, members = [] }: Dataset) {
  const unsettled = members.filter((member) => proposalCount(member) > 0).map((member) => member.name);
  const unfunded = members.filter(lacksFunding).map((member) => member.name);
  return [
    unsettled.length > 0 && message('members-unconfirmed', { name, ...someSymbols(unsettled) }),
    unfunded.length > 0 && message('members-funding-incomplete', someSymbols(unfunded)),
  ];
}

/** What any result on a dataset must be shown with. `features` are the inputs of the model, if there is one. */
export function datasetWarnings(dataset: Dataset, features: string[] = []): Message[] {
  const { name, simulated, leaks = [] } = dataset;
  const adjustments = dataset.adjustments.filter(({ confirmed }) => !confirmed);
  // On a simulated market the verdict looks again, and allows for an edge that was planted.
  const columns = simulated ? [] : leaks.filter((column) => features.includes(column));
  const { funding, currency } = dataset.instrument;
  const quoted = quoteCurrencyIn([dataset.symbol, name]) ?? currency;
  return [
    currency === 'USD' && !quoted.includes('USD') && message('currency-differs', { name, quoted }),
    funding !== undefined &&
      lacksFunding(dataset) &&
      message('funding-incomplete', { first: funding.first, last: funding.last, gaps: funding.gaps }),
    dataset.lowest !== undefined && message('prices-reach-zero', { lowest: dataset.lowest }),
    adjustments.length > 0 &&
      message('adjustments-unconfirmed', { name, adjustments, dateShift: dateShiftOf(dataset) }),
    ...memberWarnings(dataset),
    columns.length > 0 && message('inputs-look-ahead', { columns }),
    ...(joinedFor(dataset, features).joins ?? []).flatMap((join) => joinWarnings(dataset, join)),
  ].filter((warning) => warning !== false);
}
