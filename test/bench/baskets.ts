// The pooled trader against JAX, and whole commands on baskets from a usual size to the largest.
// HOLDOUT_PARTS=jax,study runs only those parts.
import { panelSolver } from '../../src/agents/portfolio/update';
import { MINUTE } from '../../src/contract/time';
import { withBasketDraft } from '../../src/ingest/basket/draft';
import { Random } from '../../src/market/random';
import { sliceMarket } from '../../src/market/ranges';
import { simulateMarket } from '../../src/market/simulated';
import { simulateBasket } from '../../src/market/simulated-basket';
import { planRun } from '../../src/training/plan';
import { basketFrom } from '../support/baskets';
import { instrument } from '../support/markets';
import { bestProcessorSeconds, bestSeconds, holdout, inMegabytes, inSeconds, peer, times, whole } from './tools';

const [MEMBERS, INPUTS, WINDOW] = [81, 12, 750];

async function againstJax() {
  const { market: all, dataset } = basketFrom(simulateBasket(1, { members: MEMBERS, years: 44 }));
  // Every member has begun by then, so neither side has empty cells to skip.
  const market = sliceMarket(all, { start: Math.ceil(0.4 * dataset.bars), end: dataset.bars });
  const { settings, accounting: account } = planRun({ settings: { flatBelow: 0 } }, dataset, all.bars.time, null);
  const [random, end] = [Random.of(1), market.bars.time.length];
  const featuresOf = () => ({ data: new Float32Array(INPUTS * end).map(() => random.normal()), width: INPUTS });
  const solver = panelSolver({ settings, market, account, width: INPUTS, featuresOf });
  const fit = () => solver({ start: 0, end });
  const [processorSeconds, seconds] = [bestProcessorSeconds(fit), await bestSeconds(fit)];
  const [alone, unpinned] = [true, false].map((oneCore) =>
    peer('pooled_jax.py', [end, MEMBERS, INPUTS, WINDOW, settings.updates], { oneCore }),
  );
  const row = (measure: string, own: number, theirs: number) => [
    `${settings.updates} updates of ${MEMBERS} members, ${measure}`,
    inSeconds(own),
    `${times(theirs / own)} JAX, at ${inSeconds(theirs)}`,
    '',
  ];
  return [
    row('in processor time', processorSeconds, Math.min(alone.processorSeconds, unpinned.processorSeconds)),
    row('by the clock', seconds, Math.min(alone.seconds, unpinned.seconds)),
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

const wholeCommand = (command: string, size: string, make) => async (workspace: string, name: string) => {
  await withBasketDraft(workspace, async (draft) => {
    for (const { bars, ...member } of make()) await draft.add(bars, { source: 'benchmark', ...member });
    await draft.save({ name, source: 'benchmark' });
  });
  const { seconds, megabytes } = holdout(workspace, command, name, '--name', name);
  return [[`${command}: ${size}`, inSeconds(seconds), '', inMegabytes(megabytes)]];
};

const PARTS = {
  jax: againstJax,
  study: wholeCommand('study', '81 members, 44 years of days', () => simulateBasket(2, { members: 81, years: 44 })),
  wide: wholeCommand('train', '500 members, 20 years of days', () => simulateBasket(3, { members: 500, years: 20 })),
  long: wholeCommand('train', `50 members, ${whole(1e6)} minutes`, () => minuteMembers(50, 1e6)),
};

export async function run(workspace: string) {
  const wanted = process.env.HOLDOUT_PARTS?.split(',') ?? Object.keys(PARTS);
  const unknown = wanted.find((part) => !(part in PARTS));
  if (unknown) throw new Error(`There is no part "${unknown}". Try ${Object.keys(PARTS).join(', ')}.`);
  const rows = [['Work', 'Time', 'Against the peer', 'Peak memory']];
  for (const part of wanted) rows.push(...(await PARTS[part](workspace, part)));
  return rows;
}
