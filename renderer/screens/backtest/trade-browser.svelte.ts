import { SvelteMap } from 'svelte/reactivity';
import type { FollowUp } from '../../../src/contract/backtest-request';
import type { ShownTrade, TradeListing } from '../../../src/contract/trades';
import { query } from '../../state/calls';

const PAGE = 200;

/** The list of trades, fetched a page at a time, and the place in it that the keys step from. */
export class TradeBrowser {
  listing = $state<Omit<TradeListing, 'range'>>({ sortBy: 'number', descending: false });
  summary = $state.raw<{ total: number; profit: number } | null>(null);
  place = $state<number | null>(null);
  error = $state<string | null>(null);
  readonly #loaded = new SvelteMap<number, ShownTrade[]>();
  #asked: Record<number, Promise<ShownTrade[]>> = {};

  constructor(
    private readonly followUp: () => FollowUp,
    private readonly range: () => number,
  ) {}

  get #request() {
    return { ...this.followUp(), listing: { ...this.listing, range: this.range() } };
  }

  /** Undefined until its page has come. */
  at(place: number): ShownTrade | undefined {
    void this.#page(Math.floor(place / PAGE));
    return this.#loaded.get(Math.floor(place / PAGE))?.[place % PAGE];
  }

  /** After a change of listing or of settings. The old rows stay until the new ones come. */
  async reload(): Promise<void> {
    const asked = (this.#asked = {});
    const first = await this.#page(0);
    if (asked !== this.#asked) return;
    this.#loaded.clear();
    this.#asked = { 0: Promise.resolve(first) };
    this.#loaded.set(0, first);
  }

  /** Moves the place to a trade, or to none if the list does not hold it. */
  async seek(number: number | undefined): Promise<void> {
    const found = number === undefined ? null : query('findTrade', { ...this.#request, number });
    this.place = (await found?.catch(() => null)) ?? null;
  }

  /** Null at an end of the list, or if another step came first. */
  async step(by: number): Promise<ShownTrade | null> {
    const total = this.summary?.total ?? 0;
    const place = Math.max(0, Math.min(total - 1, (this.place ?? (by > 0 ? -1 : total)) + by));
    if (total === 0 || place === this.place) return null;
    this.place = place;
    const page = await this.#page(Math.floor(place / PAGE));
    return this.place === place ? (page[place % PAGE] ?? null) : null;
  }

  #page(index: number): Promise<ShownTrade[]> {
    return (this.#asked[index] ??= this.#fetch(index, this.#asked));
  }

  async #fetch(index: number, asked: object): Promise<ShownTrade[]> {
    try {
      const request = { ...this.#request, offset: index * PAGE, count: PAGE };
      const { trades, ...summary } = await query('listTrades', request);
      if (asked !== this.#asked) return trades;
      this.#loaded.set(index, trades);
      [this.summary, this.error] = [summary, null];
      return trades;
    } catch (error) {
      if (asked === this.#asked) this.error = (error as Error).message;
      return [];
    }
  }
}
