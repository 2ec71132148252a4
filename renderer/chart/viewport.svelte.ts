import { prefersReducedMotion } from 'svelte/motion';
import type { ChartWindow } from '../../src/contract/chart';
import { RowScale, type Span } from './row-scale';

const FEWEST_BARS = 12;
const FLIGHT_MS = 280;

const clamp = (value: number, low: number, high: number): number => Math.min(high, Math.max(low, value));

/**
 * Which rows the chart shows, and the window of candles that the engine last sent for them.
 * The view is kept here in rows, because the chart library's own would jump each time its data is replaced.
 */
export class Viewport {
  view = $state.raw<Span>({ start: 0, end: 1 });
  window = $state.raw<ChartWindow | null>(null);
  /** The timeframe that the user chose, for as long as it fits. Otherwise it follows the zoom. */
  timeframe = $state<string | undefined>();
  error = $state<string | null>(null);
  readonly scale = $derived(this.window && new RowScale(this.window.candles));

  #maxCandles = 0;
  #stale = false;
  #fetching = false;
  #flight = 0;
  #waiting: (() => void)[] = [];

  constructor(
    private readonly bounds: () => Span,
    view: Span,
    private readonly fetchWindow: (view: Span, maxCandles: number, timeframe?: string) => Promise<ChartWindow>,
  ) {
    this.view = view;
  }

  /** Says how many candles there is room for. Nothing is fetched before this. */
  fit(maxCandles: number): void {
    if (maxCandles === this.#maxCandles) return;
    this.#maxCandles = maxCandles;
    void this.refresh();
  }

  get maxCandles(): number {
    return this.#maxCandles;
  }

  show(view: Span): void {
    this.#move(view);
    void this.refresh();
  }

  /** Goes there by way of what lies between, so that the user sees where it is. */
  flyTo(goal: Span): void {
    const [from, started] = [this.view, performance.now()];
    const widthOf = ({ start, end }: Span): number => end - start;
    const step = (): void => {
      const fraction = prefersReducedMotion.current ? 1 : (performance.now() - started) / FLIGHT_MS;
      if (fraction >= 1) return this.show(goal);
      const eased = 1 - (1 - fraction) ** 2;
      const width = widthOf(from) * (widthOf(goal) / widthOf(from)) ** eased;
      // Moving in step with the width keeps the goal in sight while zooming in on it.
      const moved =
        widthOf(goal) < widthOf(from) / 2 ? (widthOf(from) - width) / (widthOf(from) - widthOf(goal)) : eased;
      const start = from.start + moved * (goal.start - from.start);
      this.show({ start, end: start + width });
      this.#flight = requestAnimationFrame(step);
    };
    this.timeframe = undefined;
    step();
  }

  /** @param fraction of the view's width; above zero moves to later bars */
  pan(fraction: number): void {
    const [{ scale }, bounds] = [this, this.bounds()];
    if (!scale) return;
    const [from, to] = [scale.placeOf(this.view.start), scale.placeOf(this.view.end)];
    const shift = clamp(fraction * (to - from), scale.placeOf(bounds.start) - from, scale.placeOf(bounds.end) - to);
    this.#move({ start: scale.rowAt(from + shift), end: scale.rowAt(to + shift) });

    const reserve = (to - from) / 2;
    const shortBefore = scale.loaded.start > bounds.start && from + shift < reserve;
    const shortAfter = scale.loaded.end < bounds.end && to + shift > scale.candles.length - reserve;
    if (shortBefore || shortAfter) void this.refresh();
  }

  /** @param factor above one shows more @param anchor the fraction of the view's width that stays put */
  zoom(factor: number, anchor = 0.5): void {
    const { scale, view } = this;
    if (!scale) return;
    const row = scale.rowAt((1 - anchor) * scale.placeOf(view.start) + anchor * scale.placeOf(view.end));
    const allowed = Math.max(factor, FEWEST_BARS / (view.end - view.start));
    this.show({ start: row - (row - view.start) * allowed, end: row + (view.end - row) * allowed });
  }

  /** Asks for one window at a time; whatever changes meanwhile is served by a single further request. */
  async refresh(): Promise<void> {
    this.#stale = true;
    if (this.#fetching || this.#maxCandles === 0) return;
    this.#fetching = true;
    try {
      while (this.#stale) {
        this.#stale = false;
        const rows = { start: Math.floor(this.view.start), end: Math.ceil(this.view.end) };
        this.window = await this.fetchWindow(rows, this.#maxCandles, this.timeframe);
        if (!this.#stale && this.window.timeframe !== this.timeframe) this.timeframe = undefined;
      }
      this.error = null;
    } catch (error) {
      this.error = (error as Error).message;
    } finally {
      this.#fetching = false;
      for (const resume of this.#waiting.splice(0)) resume();
    }
  }

  /** Waits until the window that is wanted has come, or failed to. */
  async settled(): Promise<void> {
    if (this.#stale || this.#fetching) await new Promise<void>((resume) => this.#waiting.push(resume));
  }

  #move({ start, end }: Span): void {
    const bounds = this.bounds();
    cancelAnimationFrame(this.#flight);
    const width = Math.min(bounds.end - bounds.start, Math.max(FEWEST_BARS, end - start));
    const from = clamp(start, bounds.start, bounds.end - width);
    this.view = { start: from, end: from + width };
  }
}
