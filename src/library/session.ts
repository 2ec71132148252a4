import { z } from 'zod';
import { symbolsOf } from '../contract/datasets';
import { Cancelled, UserError } from '../contract/errors';
import { formula } from '../contract/formulas';
import { message } from '../contract/messages';
import { givenSettings } from '../contract/settings';
import { formatTime } from '../contract/time';
import { scopeOf, settleFormula } from '../features/formula/compile';
import type { Market } from '../market/bars';
import { asBasket } from '../market/basket';
import { parseTime } from '../market/clock';
import { firstRowFrom, memberRows, sliceMarket } from '../market/ranges';
import { fixedZoneOf } from '../market/trading-dates';
import { basketWarnings, spreadWarnings } from '../simulation/cost-warnings';
import { createRuleSession, createSession as createModelSession } from '../simulation/session/create';
import type { Decision as EngineDecision, SessionState } from '../simulation/session/session';
import { feedBarAt, type FeedBar, sliceAt } from '../simulation/session/slice';
import { modelSource } from '../simulation/sources/model';
import { ruleSource } from '../simulation/sources/rule';
import { loadMarket } from '../workspace/markets';
import { sha256 } from '../workspace/hash';
import { withJoins } from '../workspace/joins';
import { type Held, heldBars } from './bars';
import {
  forCaller,
  jobOptions,
  monitorOf,
  noticesOf,
  readOptions,
  refuseIfStopped,
  settingsOf,
  timeOption,
  worded,
} from './calls';
import { type Fed, fromFeedBar, toFeedBar } from './feed';
import { strategyFor } from './models';
import { chosenSource, figuresOf } from './sources';
import type { Bar, Bars, Decision, Session, SessionOptions } from './types';

const optionsOn = ({ dataset }: Held) => ({
  model: z.unknown().optional(),
  rule: formula.optional(),
  settings: givenSettings,
  from: timeOption(dataset),
  state: z.unknown().optional(),
  ...jobOptions,
});
type Options = ReturnType<typeof readOptions<ReturnType<typeof optionsOn>>>;

/** Where a session stands among the bars. */
interface Place {
  /** Of its latest row, and how many rows of that time it has had, since ticks may share one. */
  time: number | null;
  repeats: number;
  /** Each instrument's latest bar. */
  latest: (FeedBar | null)[];
}

interface Saved extends Place {
  session: SessionState;
}

async function open(held: Held, options: Options) {
  const settings = settingsOf(options);
  if (chosenSource(options, ['model', 'rule']) === 'model') {
    const strategy = await strategyFor(held, options.model, settings);
    const { info } = strategy.model;
    return { source: modelSource(info, strategy), engine: await createModelSession(strategy), seen: info.seen };
  }
  const { rule = '' } = options;
  const dataset = await withJoins(held.store, held.dataset, [rule]);
  const source = ruleSource(rule, dataset, settings);
  return { source, engine: createRuleSession(settleFormula(rule, scopeOf(dataset)), dataset, source.accounting) };
}

function placeBefore(market: Market, row: number): Place {
  const { basket } = asBasket(market);
  const latest = basket.members.map((member, index) => {
    const { end } = memberRows(basket, index, { start: 0, end: row });
    return end > 0 ? feedBarAt(member.market, end - 1, []) : null;
  });
  const time = market.bars.time[row - 1] ?? null;
  return { time, repeats: row - firstRowFrom(market.bars.time, time ?? -Infinity), latest };
}

/** The state is kept as text beside its hash, so that a database cannot reorder or round it, and damage shows. */
function readState(state: unknown): Saved {
  const { json, hash } = Object(state);
  if (typeof json !== 'string' || hash !== sha256(json)) throw new UserError('bad-session-state');
  return JSON.parse(json);
}

/** A split that was confirmed since has moved every earlier price, and the session remembers the old ones. */
function refuseOtherPrices(market: Market, { latest }: Place): void {
  for (const [member, { market: own }] of asBasket(market).basket.members.entries()) {
    const bar = latest[member];
    const row = bar && own.interval !== null ? firstRowFrom(own.bars.time, bar.time) : -1;
    if (
      bar &&
      own.bars.time[row] === bar.time &&
      Math.abs(own.bars.close[row] - bar.close) > 1e-9 * Math.abs(bar.close)
    )
      throw new UserError('session-prices-differ', { time: formatTime(bar.time) });
  }
}

const decisionOf = ({ time, equity, isRuined, instruments }: EngineDecision, symbols: string[]): Decision => ({
  ...{ time: time / 1000, equity, isRuined },
  instruments: instruments.map(({ position, weight, units, stop, target, closedTrades, openTrade }, member) => ({
    ...(symbols.length > 0 && { symbol: symbols[member] }),
    ...{ position, weight, units, stop, target },
    closedTrades: closedTrades.map(figuresOf),
    openTrade: openTrade && figuresOf(openTrade),
  })),
});

export const createSession = worded(async (bars: Bars, given: SessionOptions): Promise<Session> => {
  const held = heldBars.open(bars);
  const options = readOptions(optionsOn(held), given);
  const monitor = monitorOf(options);
  const { source, engine, seen } = await open(held, options);
  const { dataset, accounting } = source;
  const market = await loadMarket(held.store, dataset);
  const [{ time: times }, symbols, { columns }] = [market.bars, symbolsOf(dataset), engine.parts];

  let place: Place;
  if (options.state === undefined) {
    const zone = fixedZoneOf(market, dataset.reading) ?? 'UTC';
    const end = options.from === undefined ? times.length : firstRowFrom(times, parseTime(options.from, zone));
    let done = 0;
    const all = (market.basket?.members ?? [{ market }]).reduce((sum, one) => sum + one.market.bars.time.length, 0);
    await engine.warmUp(sliceMarket(market, { start: 0, end }), ({ length }) => {
      if (monitor.signal.aborted) throw new Cancelled();
      monitor.report({ stage: 'Warming up', fraction: (done += length) / all });
    });
    place = placeBefore(market, end);
  } else {
    const { session, ...saved } = readState(options.state);
    engine.restore(session);
    refuseOtherPrices(market, (place = saved));
  }
  await refuseIfStopped(monitor);

  const nextRow = (): number => {
    if (place.time === null) return 0;
    return Math.min(firstRowFrom(times, place.time) + place.repeats, firstRowFrom(times, place.time + 1));
  };
  const members = new Map(symbols.map((symbol, member) => [symbol, member]));
  function memberOf({ symbol = '' }: Pick<Bar, 'symbol'>): number {
    const member = market.basket ? members.get(symbol) : 0;
    if (member === undefined) throw new UserError('slice-symbol', { symbol });
    return member;
  }
  const fedOf = (member: number): Fed => ({
    market: market.basket?.members[member].market ?? market,
    account: accounting.portfolio?.members[member] ?? accounting,
    latest: place.latest[member] ?? undefined,
  });

  function step(row: readonly Bar[]): Decision {
    if (!row.every((bar) => typeof bar === 'object' && bar !== null)) throw new UserError('impossible-bar');
    const slice = row.map((bar) => toFeedBar(bar, fedOf(memberOf(bar)), columns));
    const decision = engine.onBar(slice);
    place.repeats = decision.time === place.time ? place.repeats + 1 : 1;
    place.time = decision.time;
    for (const bar of slice) place.latest[memberOf(bar)] = { ...bar, columns: undefined };
    return decisionOf(decision, symbols);
  }

  const isInSample = seen && times[nextRow()] < parseTime(seen.to);
  return {
    columns: [...columns],
    accounting: structuredClone(accounting),
    warnings: noticesOf([
      ...source.warnings,
      ...(isInSample ? [message('session-in-sample', { to: seen.to })] : []),
      ...basketWarnings(accounting, dataset.simulated),
      ...spreadWarnings(market, accounting),
    ]),
    onBar(given) {
      try {
        return step(Array.isArray(given) ? given : [given]);
      } catch (error) {
        throw forCaller(error);
      }
    },
    *upcoming() {
      for (let row = nextRow(); row < times.length; row++)
        yield sliceAt(market, row, symbols, columns).map(fromFeedBar);
    },
    save() {
      const json = JSON.stringify({ ...place, session: engine.save() } satisfies Saved);
      return { json, hash: sha256(json) };
    },
  };
});
