// The pooled trader against JAX, and whole commands on baskets from a usual size to the largest.
import { panelSolver } from '../../src/agents/portfolio/update';
import { MINUTE } from '../../src/contract/time';
import { saveBasket } from '../../src/ingest/basket/draft';
import { Random } from '../../src/market/random';
import { sliceMarket } from '../../src/market/ranges';
import { simulateMarket } from '../../src/market/simulated';
import { simulateBasket } from '../../src/market/simulated-basket';
import { planRun } from '../../src/training/plan';
import { basketFrom } from '../support/baskets';
import { instrument } from '../support/markets';
import { bestSeconds, holdout, inMegabytes, inSeconds, peer, times, whole } from './tools';

const [MEMBERS, INPUTS, WINDOW] = [81, 12, 750];

async function againstJax() {
  const { market: all, dataset } = basketFrom(simulateBasket(1, { members: MEMBERS, years: 44 }));
  // Every member has begun by then, so neither side has empty cells to skip.
  const market = sliceMarket(all, { start: Math.ceil(0.4 * dataset.bars), end: dataset.bars });
  const { settings, accounting: account } = planRun({ settings: { flatBelow: 0 } }, dataset, all.bars.time, null);
  const [random, end] = [Random.of(1), market.bars.time.length];
  const featuresOf = () => ({ data: new Float32Array(INPUTS * end).map(() => random.normal()), width: INPUTS });
  const fit = panelSolver({ settings, market, account, width: INPUTS, featuresOf });
  const seconds = await bestSeconds(() => fit({ start: 0, end }));
  const theirs = [true, false].map((oneCore) =>
    peer('pooled_jax.py', [end, MEMBERS, INPUTS, WINDOW, settings.updates], { oneCore }),
  );
  const [alone, unpinned] = theirs.map((jax) => times(jax.seconds / seconds));
  return [
    `${settings.updates} updates, ${MEMBERS} members, one thread`,
    inSeconds(seconds),
    `${alone} JAX on one core, ${unpinned} on all`,
    '',
  ];
}

function* minuteMembers(count: number, bars: number) {
  for (let index = 0; index < count; index++) {
    const costs = { rate: 0.00001, slippage: 0 };
    yield {
      simulated: true,
      name: `M${index}`,
      bars: simulateMarket('trend', index, bars).bars,
      interval: MINUTE,
      instrument: { ...instrument, costs },
    };
  }
}

export async function run(workspace: string) {
  const rows = [['Work', 'Time', 'Against the peer', 'Peak memory'], await againstJax()];
  const sizes = [
    ['study', '81 members, 44 years of days', () => simulateBasket(2, { members: 81, years: 44 })],
    ['train', '500 members, 20 years of days', () => simulateBasket(3, { members: 500, years: 20 })],
    ['train', `50 members, ${whole(1e6)} minutes`, () => minuteMembers(50, 1e6)],
  ] as const;
  for (const [index, [command, size, make]] of sizes.entries()) {
    const name = `basket-${index}`;
    const members = Iterator.from(make()).map((member) => ({ source: 'benchmark', ...member }));
    await saveBasket(workspace, { name, source: 'benchmark' }, members);
    const { seconds, megabytes } = holdout(workspace, command, name, '--name', name);
    rows.push([`${command}: ${size}`, inSeconds(seconds), '', inMegabytes(megabytes)]);
  }
  return rows;
}
