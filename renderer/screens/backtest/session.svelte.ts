import { tick, untrack } from 'svelte';
import { type Inspection, markedRanges } from '../../../src/contract/inspection';
import type { BacktestRequest, FollowUp } from '../../../src/contract/backtest-request';
import type { ShownTrade } from '../../../src/contract/trades';
import type { Judgement } from '../../../src/contract/verdict';
import type { Selection } from '../../chart/overlay';
import { Viewport } from '../../chart/viewport.svelte';
import { shown } from '../../state/backtest.svelte';
import { query } from '../../state/calls';
import { chartLook } from '../../state/chart-look.svelte';
import { indicators } from '../../state/indicators.svelte';
import { jobs } from '../../state/jobs.svelte';
import { preferences } from '../../state/preferences.svelte';
import { Remote } from '../../state/remote.svelte';
import { TradeBrowser } from './trade-browser.svelte';

/** The bars shown on each side of a trade, at the least. */
const BARS_AROUND_TRADE = 30;
/** More are judged by a job, in a process of its own. So is a portfolio, or a click on a member would wait for its verdict. */
const MOST_BARS_JUDGED_AT_ONCE = 300_000;

function around({ entryBar, exitBar }: ShownTrade) {
  const margin = Math.max(BARS_AROUND_TRADE, (exitBar - entryBar) / 2);
  return { start: entryBar - margin, end: exitBar + 1 + margin };
}

/** An answer, with the request that it was for. */
export interface Opened {
  request: BacktestRequest;
  inspection: Inspection;
}

/** A member of a portfolio, and what to show of it: one of its own bars, or one of its own trades by number. */
export interface ChosenMember {
  symbol: string;
  bar?: number;
  trade?: number;
}

/** One source while it is on the screen. Its view and selection outlast a change of settings. */
export class Session {
  readonly inspection: Inspection;
  /** The inspection's, with suspect figures marked once they are judged. */
  readonly ranges: Inspection['ranges'];
  readonly isSuspect: boolean;
  readonly zone: string;
  readonly followUp: FollowUp;
  /** The one range that the headline, the chart, the tables and a report are on. */
  readonly rangeIndex: number;
  readonly range: Inspection['ranges'][number];
  readonly viewport: Viewport;
  readonly trades = new TradeBrowser(
    () => this.followUp,
    () => this.rangeIndex,
  );
  /** The source's, and then each compared one's. A member has none but its portfolio's. */
  readonly verdicts: Remote<(Judgement | null)[]>;
  selection = $state.raw<Selection | null>(null);
  /** Of a portfolio: the class that its lanes and lists are narrowed to, and the member that is open. */
  readonly class = $derived(this.trades.listing.class);
  member = $state.raw<ChosenMember | null>(null);
  #left: Element | null = null;
  /** The job that is judging it. */
  #job: number | null = null;
  /** Counts the verdicts that have been given up. */
  #turn = 0;

  /** @param portfolio the one that this is a member of */
  constructor(
    opened: () => Opened,
    readonly portfolio?: Session,
  ) {
    this.verdicts = portfolio?.verdicts ?? new Remote();
    this.inspection = $derived(opened().inspection);
    this.ranges = $derived(markedRanges(this.inspection, this.verdicts.value ?? []));
    this.isSuspect = $derived(this.verdicts.value?.[0]?.verdict === 'suspect');
    this.zone = $derived(this.inspection.fixedZone ?? preferences.zone);
    this.followUp = $derived({ ...opened().request, version: this.inspection.version, zone: this.zone });

    this.rangeIndex = $derived.by(() => {
      const chosen = this.inspection.ranges.findIndex(({ name }) => name === shown.range);
      return chosen < 0 ? this.inspection.resultIndex : chosen;
    });
    this.range = $derived(this.ranges[this.rangeIndex]);

    this.viewport = new Viewport(
      () => this.inspection.rows,
      untrack(() => this.range),
      (view, maxCandles, timeframe) =>
        query('chartWindow', {
          ...this.followUp,
          view,
          maxCandles,
          timeframe,
          formulas: this.inspection.portfolio ? [] : indicators.all,
          benchmark: chartLook.benchmark,
          class: this.class,
        }).then(JSON.parse),
    );
  }

  /** The engine answers one thing at a time, so the chart goes first. An old verdict never stands by new figures. */
  async judge(): Promise<void> {
    if (this.portfolio) return;
    const { followUp, inspection } = this;
    this.stopJudging();
    const turn = this.#turn;
    this.verdicts.value = null;
    await this.verdicts.load(async () => {
      await this.viewport.settled();
      const { start, end } = inspection.ranges[inspection.resultIndex];
      if (!inspection.portfolio && (end - start) * (1 + followUp.compared.length) <= MOST_BARS_JUDGED_AT_ONCE)
        return query('judgeBacktest', followUp);
      await query('countBacktest', followUp);
      if (turn !== this.#turn) return [];
      const job = await jobs.start('judgeLongBacktest', followUp);
      if (turn === this.#turn) this.#job = job;
      else void jobs.stop(job);
      return jobs.outputOf<'judgeLongBacktest'>(job).finally(() => this.#job === job && (this.#job = null));
    });
  }

  /** For a verdict that nobody is left to read. Its trials stay counted. */
  stopJudging(): void {
    this.#turn++;
    if (this.#job !== null) void jobs.stop(this.#job);
    this.#job = null;
  }

  /** Turns the whole screen to a range. */
  chooseRange(index: number): void {
    const range = this.ranges[index];
    shown.range = index === this.inspection.resultIndex ? undefined : range.name;
    this.showRange();
  }

  showRange(): void {
    const { start, end } = this.range;
    if (this.selection && (this.selection.bar < start || this.selection.bar >= end)) this.selection = null;
    this.viewport.timeframe = undefined;
    this.viewport.show({ start, end });
  }

  /** Null goes back to the portfolio, and to the control that was left. */
  openMember(member: ChosenMember | null): void {
    this.member = member;
    if (member) this.#left = document.activeElement;
    else void tick().then(() => this.#left instanceof HTMLElement && this.#left.focus());
  }

  /** Goes straight to the bar or the trade that a member was opened for. */
  async reveal({ bar, trade: number }: ChosenMember): Promise<void> {
    const { rows } = this.inspection;
    if (bar !== undefined) {
      this.selection = { bar: Math.max(rows.start, bar), trade: null };
      this.viewport.show({ start: bar - 2 * BARS_AROUND_TRADE, end: bar + 2 * BARS_AROUND_TRADE });
    }
    if (number === undefined) return;
    const page = query('listTrades', { ...this.followUp, listing: {}, offset: number - 1, count: 1 });
    const trade = (await page.catch(() => null))?.trades.at(0);
    if (!trade) return;
    this.selection = { bar: Math.max(rows.start, trade.decisionBar), trade };
    this.viewport.show(around(trade));
    await this.trades.seek(number);
  }

  flyTo(trade: ShownTrade): void {
    this.selection = { bar: trade.decisionBar, trade };
    this.viewport.flyTo(around(trade));
  }

  /** Selects a bar, and brings it into view if it is not. */
  showBar(bar: number, trade: ShownTrade | null = null): void {
    const { start, end } = this.viewport.view;
    this.selection = { bar, trade };
    if (bar < start || bar >= end) this.viewport.show({ start: bar - (end - start) / 2, end: bar + (end - start) / 2 });
  }

  async stepTrade(by: number): Promise<void> {
    const trade = await this.trades.step(by);
    if (trade) this.flyTo(trade);
  }

  /** On a row or a date and time, in candles of a comfortable width. Returns the row. */
  async centre(at: number | string, timeframe: string): Promise<number> {
    const candles = Math.ceil(this.viewport.maxCandles / 2);
    const { row, view } = await query('locate', { ...this.followUp, at, timeframe, candles });
    this.viewport.show(view);
    return row;
  }
}
