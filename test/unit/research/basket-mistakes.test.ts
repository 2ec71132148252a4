// Ordinary mistakes that are too slight to prove in any one member, and add up to a false edge in a basket.
import { describe, expect, test } from 'vitest';
import { DAY } from '../../../src/contract/time';
import { Random } from '../../../src/market/random';
import { simulateBasket } from '../../../src/market/simulated-basket';
import { mean, sampleDeviation } from '../../../src/trading/ratios';
import { judgedBasket, withCloses } from '../../support/baskets';
import { temporaryWorkspace } from '../../support/workspace';

const noise = simulateBasket(1, { members: 20, years: 6, edge: 0 });
const failed = ({ tests }) => tests.filter(({ passed }) => !passed).map(({ code }) => code);

const withColumn = (members, make: (close: Float64Array, random: Random) => Float64Array) =>
  members.map((member, index) => {
    const columns = new Map([['x', make(member.bars.close, Random.of(99, index))]]);
    return { ...member, bars: { ...member.bars, columns } };
  });
const deviationOf = (close: Float64Array) => sampleDeviation(close.subarray(1).map((next, bar) => next / close[bar]));

describe('a column', () => {
  test('that is honest keeps its edge', () => {
    const members = withColumn(simulateBasket(1, { members: 10, years: 6, edge: 2 }), (close) =>
      close.map((price, bar) => price / close[bar - 130] - 1),
    );
    expect(judgedBasket(members, 'sign(x)', ['x']).verdict).toBe('edge');
  });

  test('that faintly knows one bar is fragile', () => {
    const members = withColumn(noise, (close, random) => {
      const size = 15 * deviationOf(close);
      return close.map((_, bar) => (close[bar + 2] / close[bar + 1] - 1 || 0) + size * random.normal());
    });
    expect(failed(judgedBasket(members, 'sign(x)', ['x']))).toContain('fragile');
  });

  test('of reports that are dated six weeks early is found in all the members together', () => {
    const members = withColumn(simulateBasket(3, { members: 30, years: 10, edge: 0 }), (close) =>
      close.map((_, bar) => {
        const quarter = bar - (bar % 63);
        return Math.log(close[quarter + 30] / close[quarter + 29]) + Math.log(close[quarter] / close[quarter - 63]) / 8;
      }),
    );
    const { doubt } = judgedBasket(members, 'sign(x)', ['x']).conclusion;
    expect(doubt.cause).toMatchObject({ code: 'leaking-column', column: 'x', bars: 29 });
    expect(doubt.symbols).toBeUndefined();
  });

  test("of each price's z-score over the whole table is hindsight", () => {
    const members = withColumn(noise.slice(0, 10), (close) => {
      const [average, deviation] = [mean(close), sampleDeviation(close)];
      return close.map((price) => (price - average) / deviation);
    });
    const { doubt } = judgedBasket(members, '-x / 2', ['x']).conclusion;
    expect(doubt.cause).toMatchObject({ code: 'hindsight', formula: 'whole-sample', agreement: 1 });
  });
});

describe('prices', () => {
  test.each([
    ['makes', '-zscore(close, 20) / 2'],
    ['loses', 'zscore(close, 20) / 2'],
  ])('one wrong price that %s most of the result is named', (_, rule) => {
    const members = withCloses(noise.slice(0, 5), (close, member) => {
      if (member !== 1) return;
      close[899] *= 0.98;
      close[900] /= 100;
    });
    const { verdict, conclusion } = judgedBasket(members, rule);
    expect(verdict).toBe('suspect');
    expect(conclusion.doubt).toMatchObject({ cause: { code: 'false-prices', kind: 'spikes' }, symbols: ['BD1'] });
  });

  test('that are lightly smoothed in every member are one doubt', () => {
    const members = withCloses(noise, (close) => {
      for (let bar = 1; bar < close.length; bar++) close[bar] += 0.25 * (close[bar - 1] - close[bar]);
    });
    const judgement = judgedBasket(members, 'sign(change(close, 2))');
    expect(failed(judgement)).toContain('prices');
    expect(judgement.evidence.audit.doubts).toMatchObject([{ cause: { kind: 'smoothed' } }]);
  });

  test('of members that are dated a week late are out of step', () => {
    const members = noise.map((member, index) => {
      const time = member.bars.time.map((at) => at + (index < 10 ? 0 : 7 * DAY));
      return { ...member, bars: { ...member.bars, time } };
    });
    const { conclusion, summary } = judgedBasket(members, 'sign(mean(change(close, 5) / close))');
    expect(conclusion.doubt.cause).toMatchObject({ code: 'out-of-step', bars: 5 });
    expect(noise.slice(10).map(({ name }) => name)).toEqual(expect.arrayContaining(conclusion.doubt.symbols));
    expect(summary).toContain("repeat the other members' moves 5 bars later");
  });
});

describe('a list of members', () => {
  const members = simulateBasket(2, { members: 10, years: 2, edge: 0 });
  const rule = 'sign(change(close, 20))';
  const isPicked = (result) => failed(result).includes('picked-members');
  const bestOf = (profits: [string, number][]) => {
    const best = profits.toSorted((a, b) => b[1] - a[1]).slice(0, 5);
    return members.filter(({ name }) => best.some(([symbol]) => symbol === name));
  };

  describe('taken from a basket', () => {
    const { run, addBasket } = temporaryWorkspace();
    const tried = async (name: string, list, more = {}) => {
      if (list) await addBasket(name, list);
      return run('backtest', { dataset: name, rule, ...more });
    };

    test('is picked if it keeps the winners, but not on later dates, nor if it was shown first', async () => {
      const early = { to: '2001-01-01' };
      const all = await tried('all', members, early);
      const best = bestOf(all.contributions.members.map(({ symbol, netProfit }) => [symbol, netProfit]));
      const others = members.filter((member) => !best.includes(member));
      expect(isPicked(all)).toBe(false);
      expect(isPicked(await tried('worst', others, early))).toBe(false);
      expect(isPicked(await tried('best', best, early))).toBe(true);
      expect(isPicked(await tried('best', null, early))).toBe(true);
      expect(isPicked(await tried('best', null, { from: '2001-01-01' }))).toBe(false);
      // The opposite rule makes the worst the winners, but that list was made before it was tried.
      await tried('all', null, { ...early, rule: `-${rule}` });
      expect(isPicked(await tried('worst', null, early))).toBe(false);
    });
  });

  describe('taken from datasets that were tried one at a time', () => {
    const { run, addDataset } = temporaryWorkspace();

    test('is picked if it keeps the winners', async () => {
      const profits = [];
      for (const { name, bars, interval, instrument } of members) {
        await addDataset(name, bars, { interval, instrument });
        profits.push([name, (await run('backtest', { dataset: name, rule })).metrics.netProfit]);
      }
      await run('makeBasket', { name: 'best', datasets: bestOf(profits).map(({ name }) => name) });
      expect(isPicked(await run('backtest', { dataset: 'best', rule }))).toBe(true);
    });
  });
});
