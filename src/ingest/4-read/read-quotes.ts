import type { Quotes } from '../3-detect/quotes';
import { mayBePlaceholder } from './placeholders';

const isQuote = (price: number): boolean => price > 0 || (price < 0 && !mayBePlaceholder(price));

/** Turns the sides of each row into mids and a spread, block after block. */
export class QuoteReader {
  private readonly latest = { bid: NaN, ask: NaN };
  private scale = 0;

  /** `carries` where an empty side is one that has not changed since the row before. */
  constructor(
    private readonly quotes: Quotes,
    private readonly carries: boolean,
  ) {}

  /** Sums of prices have noise in their last bits, which would show in exports. */
  private tidy(value: number): number {
    return Math.round(value * this.scale) / this.scale;
  }

  /** `isOwn` passes over the rows of other symbols. The result has the columns that differ from the file's. */
  read(numbers: (index: number) => Float64Array, isOwn: (row: number) => boolean) {
    const { quotes, latest } = this;
    const [bids, asks] = [numbers(quotes.bid).slice(), numbers(quotes.ask).slice()];
    for (let row = 0; this.carries && row < bids.length; row++) {
      if (!(isQuote(bids[row]) || isQuote(asks[row])) || !isOwn(row)) continue;
      if (isQuote(bids[row])) latest.bid = bids[row];
      if (isQuote(asks[row])) latest.ask = asks[row];
      [bids[row], asks[row]] = [latest.bid, latest.ask];
    }
    this.scale ||= 10 ** (12 - Math.ceil(Math.log10(Math.abs(bids.find(isQuote) ?? NaN))));
    const columns = new Map([
      [quotes.bid, bids],
      [quotes.ask, asks],
    ]);
    const joined = ([bid, ask]: number[], join: (bid: number, ask: number) => number): Float64Array => {
      const [low, high] = [bid, ask].map((index) => columns.get(index) ?? numbers(index));
      return low.map((price, row) => (isQuote(price) && isQuote(high[row]) ? this.tidy(join(price, high[row])) : NaN));
    };
    const [spread, spreadAtOpen] = [[quotes.bid, quotes.ask], quotes.atOpen].map(
      (sides) => sides && joined(sides, (bid, ask) => ask - bid),
    );
    const mids = [...quotes.mids].map(
      ([index, sides]) => [index, joined(sides, (bid, ask) => (bid + ask) / 2)] as const,
    );
    return { columns: new Map([...columns, ...mids]), spread, spreadAtOpen };
  }
}
