// Baskets held in memory, for tests that need no workspace.
import { DAY } from '../../src/contract/time';
import { withCrossSections } from '../../src/features/cross-sections';
import { rulePositions } from '../../src/features/formula/values';
import { basketOf, byMember } from '../../src/market/basket';
import { Random } from '../../src/market/random';
import { gatherEvidence } from '../../src/research/evidence';
import { verdictOf } from '../../src/research/verdict';
import { resolveSettings } from '../../src/simulation/resolve';
import { barsOf, datasetOf, instrument, marketOf } from './markets';

/** Daily bars that have only a close. A null is a day with no bar. */
export function closesOf(closes: (number | null)[]) {
  const days = [...closes.keys()].filter((day) => closes[day] !== null);
  const own = days.map((day) => closes[day]);
  return { ...barsOf(own, own), time: Float64Array.from(days, (day) => Date.UTC(2024, 0, 1) * 1000 + day * DAY) };
}

/** @param members as `simulateBasket` gives them, or just `{ bars }`. Unless they say so, their closing times are unknown */
export function basketFrom(members, given = {}) {
  const laid = members.map(({ bars, interval = DAY, name, ...more }, index) => {
    const own = { ...instrument, daysPerYear: 260, costs: { rate: 0, slippage: 0 }, ...more.instrument };
    const market = marketOf(bars, { interval, instrument: own, dateShift: interval >= DAY ? 0 : undefined });
    return { market, dataset: { ...datasetOf(market), simulated: more.simulated, name: name ?? `M${index}` } };
  });
  const market = basketOf(laid, { ...laid[0].market.instrument, costs: {}, rollsPerYear: undefined });
  const { columns, simulated } = laid[0].dataset;
  const dataset = { ...datasetOf(market), columns, simulated, members: laid.map(({ dataset }) => dataset) };
  return { market, dataset, accounting: resolveSettings({ given, instrument: market.instrument, dataset }).accounting };
}

/** The same members with every return's sign drawn afresh, a day at a time, so that they keep their correlations and lose any edge. */
export function withRedrawnSigns(members, seed: number) {
  const signs = new Map<number, number>();
  const random = Random.of(seed);
  const signAt = (time: number) => signs.get(time) ?? signs.set(time, random.uniform() < 0.5 ? -1 : 1).get(time);
  return members.map((member) => {
    const { time, close: before } = member.bars;
    let price = before[0];
    const close = before.map(
      (own, bar) => (price *= bar > 0 ? 1 + signAt(time[bar]) * (own / before[bar - 1] - 1) : 1),
    );
    return { ...member, bars: { ...member.bars, open: close, high: close, low: close, close } };
  });
}

/** The same members with only their closes, which `alter` may change. */
export const withCloses = (members, alter: (close: Float64Array, member: number) => unknown) =>
  members.map((member, index) => {
    const close = member.bars.close.slice();
    alter(close, index);
    return { ...member, bars: { ...member.bars, open: close, high: close, low: close, close } };
  });

/** The verdict on a rule, as a first trial, with the members taken for real ones. */
export function judgedBasket(members, rule: string, inputs: string[] = []) {
  const record = basketFrom(members.map((member) => ({ ...member, simulated: false })));
  const positions = byMember(withCrossSections(record.market, [rule]), (own) => rulePositions(own, rule));
  const rows = { start: 0, end: record.market.bars.time.length };
  return verdictOf(gatherEvidence({ ...record, positions, rows, inputs }), 1);
}
