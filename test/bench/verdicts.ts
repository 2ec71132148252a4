// How often each verdict is given: to records with no skill, to mistakes, to true edges, and to honest rules on real bars.
// HOLDOUT_BARS may name a folder of real market files, of which each is one instrument.
import { join } from 'node:path';
import { DAY, HOUR } from '../../src/contract/time';
import { Random } from '../../src/market/random';
import { sliceMarket } from '../../src/market/ranges';
import { verdictOf } from '../../src/research/verdict';
import { MISTAKES } from '../support/mistakes';
import { type Kind, NO_SKILL, onWildestDays, verdictRates, withEdge } from '../support/skill';
import { DAILY, evidenceOf, honestRules, redrawn, wander } from '../support/walks';
import { realMarkets } from './tools';

const REDRAWN_BARS = 8000;

const percent = (rate: number) => `${(100 * rate).toFixed(1)}%`;

function row(name: string, kind: Kind, records: number) {
  const { edge, suspect } = verdictRates(kind, records);
  return [name, `${records}`, percent(edge), percent(suspect)];
}

async function onRealBars(folder: string, workspace: string) {
  const real = await realMarkets(folder, workspace);
  const pick = (random: Random, among) => among[Math.floor(random.uniform() * among.length)];
  const redrawnFrom = (random: Random, among) => {
    const { market, dataset } = pick(random, among);
    const start = Math.floor(random.uniform() * Math.max(0, dataset.bars - REDRAWN_BARS));
    return redrawn(random, sliceMarket(market, { start, end: Math.min(dataset.bars, start + REDRAWN_BARS) }));
  };
  const intraday = real.filter(({ dataset }) => dataset.interval < DAY);
  const kinds: Record<string, Kind> = {
    'Real returns, signs redrawn: random positions': (random) => {
      const market = redrawnFrom(random, real);
      return { market, positions: wander(random, market.bars.time.length) };
    },
    'Real returns, signs redrawn: usual rules': (random) => {
      const market = redrawnFrom(random, real);
      return { market, positions: pick(random, Object.values(honestRules(random, market.bars.close))) };
    },
    ...(intraday.length > 0 && {
      'Real returns, signs redrawn: the wildest 25 days': (random) =>
        onWildestDays(random, redrawnFrom(random, intraday), 25),
    }),
  };
  const settings = { 'costs.rate': 0.0001, 'costs.slippage': 0.0001 };
  const verdicts = real.flatMap(({ dataset, market }) =>
    Object.values(honestRules(new Random(1), market.bars.close)).map(
      (positions) => verdictOf(evidenceOf({ dataset, market, positions, settings }), 1).verdict,
    ),
  );
  const rateOf = (wanted: string) => percent(verdicts.filter((verdict) => verdict === wanted).length / verdicts.length);
  return [
    ...Object.entries(kinds).map(([name, kind]) => row(name, kind, 400)),
    [`Usual rules on ${real.length} real files as they are`, `${verdicts.length}`, rateOf('edge'), rateOf('suspect')],
  ];
}

export async function run(folder: string) {
  const weak = [1, 2, 3].flatMap((sharpe) =>
    [1, 4].map((years) =>
      row(`A true Sharpe of ${sharpe}, over ${years} y`, withEdge(sharpe, { days: 365 * years }), 200),
    ),
  );
  const hourly = { interval: HOUR, days: 1460 };
  return [
    ['Records', 'Tried', 'Edge', 'Suspect'],
    ...Object.entries(NO_SKILL).map(([name, kind]) => row(name, kind, 400)),
    ...Object.entries(MISTAKES).map(([name, kind]) => row(name, kind, 100)),
    ...weak,
    ...(['file', 'column', 'model'] as const).map((by) =>
      row(`A true Sharpe of 2, over 4 y of daily bars, by a ${by}`, withEdge(2, DAILY, by), 400),
    ),
    row('A true Sharpe of 2, over 4 y of hourly bars, by a file', withEdge(2, hourly, 'file', 24), 100),
    ...(process.env.HOLDOUT_BARS ? await onRealBars(process.env.HOLDOUT_BARS, join(folder, 'workspace')) : []),
  ];
}
