// How often the year after a record leaves the range that the record predicted. The records are those of three fixed rules.
// HOLDOUT_BARS may name a folder of real market files, of which each is one instrument. Otherwise the bars are simulated.
import { DAY, formatInterval } from '../../src/contract/time';
import { YEAR } from '../../src/market/calendar';
import { firstRowFrom } from '../../src/market/ranges';
import { expectationOfRecord, expectedRange } from '../../src/research/expected-range';
import { runLedger } from '../../src/trading/ledger';
import { turbulentBars } from '../support/faint';
import { accountConfigOf, FREE } from '../support/markets';
import { realMarkets, whole } from './tools';

/** Fewer than the product's, so that thousands of records take two minutes. */
const RESAMPLES = 500;
const RECORD_YEARS = [2, 5, 10];
const WARM_UP = 150 * DAY;
const SIZINGS = { 'volatility target': { volTarget: 0.1 }, 'fixed size': {} };

const signOfChange = ({ time, close }, days: number) =>
  Float32Array.from(close, (price: number, row) =>
    Math.sign(price - close[firstRowFrom(time, time[row] - days * DAY)]),
  );
const RULES = {
  long: ({ close }) => new Float32Array(close.length).fill(1),
  trend: (bars) => signOfChange(bars, 100),
  reversal: (bars) => signOfChange(bars, 5).map((side) => -side),
};

/** Each record with the year after it. Those of one length do not overlap. */
function* spansOf(time: Float64Array) {
  for (const years of RECORD_YEARS)
    for (let from = time[0] + WARM_UP; from + (years + 1) * YEAR <= time.at(-1); from += (years + 1) * YEAR) {
      const [start, end, last] = [0, years, years + 1].map((later) => firstRowFrom(time, from + later * YEAR));
      if (start < end && end < last)
        yield [
          { start, end },
          { start: end, end: last },
        ];
    }
}

/** The year starts flat and with the full capital, as a forward test does. Null if the record has no range. */
function exitsOf(market, accounting, positions, [rows, year]) {
  const expectation = expectationOfRecord({ market, accounting, positions, rows }, RESAMPLES);
  if (!expectation) return null;
  const exits = { below: false, above: false };
  runLedger(market, accounting, positions, year).equity.forEach((equity, bar) => {
    const [profit, { low, high }] = [equity / accounting.capital - 1, expectedRange(expectation, bar + 1)];
    exits.below ||= profit < low;
    exits.above ||= profit > high;
  });
  return exits;
}

async function marketsOf(workspace: string) {
  if (!process.env.HOLDOUT_BARS) return Array.from({ length: 20 }, (_, seed) => turbulentBars(seed, DAY, 25));
  const real = await realMarkets(process.env.HOLDOUT_BARS, workspace);
  return real.filter(({ dataset }) => dataset.lowest === undefined && !dataset.members).map(({ market }) => market);
}

const rateOf = (years, isOut = ({ below, above }) => below || above) => years.filter(isOut).length / years.length;
const percent = (fraction: number) => `${Math.round(100 * fraction)}%`;

export async function run(workspace: string) {
  const years = [];
  for (const market of await marketsOf(workspace))
    for (const [rule, positionsOf] of Object.entries(RULES)) {
      const positions = positionsOf(market.bars);
      for (const [sizing, given] of Object.entries(SIZINGS))
        for (const spans of spansOf(market.bars.time)) {
          const exits = exitsOf(market, accountConfigOf({ ...FREE, ...given }, market), positions, spans);
          if (exits) years.push({ group: `${formatInterval(market.interval)}, ${sizing}`, market, rule, ...exits });
        }
    }
  const rows = [...Map.groupBy(years, ({ group }) => group)].map(([group, own]) => {
    const [[rule, worst]] = [...Map.groupBy(own, ({ rule }) => rule)].sort(([, a], [, b]) => rateOf(b) - rateOf(a));
    return [
      group,
      ...[new Set(own.map(({ market }) => market)).size, own.length].map(whole),
      ...[rateOf(own), rateOf(own, ({ below }) => below)].map(percent),
      `${rule}, ${percent(rateOf(worst))} of ${worst.length}`,
    ];
  });
  return [['Records', 'Instruments', 'Years', 'Left the range', 'Fell below', 'Worst rule'], ...rows];
}
