// What goes to a queue server and comes back, without the server.
import fc from 'fast-check';
import { beforeAll, expect, test } from 'vitest';
import { readQueueAddress } from '../../../src/contract/entries/queue-address';
import { UserError } from '../../../src/contract/errors';
import { simulateMarket } from '../../../src/market/simulated';
import { simulateBasket } from '../../../src/market/simulated-basket';
import { decodeBars, decodePlans, encodeBars, encodePlans } from '../../../src/operations/executors/sent-input';
import { decodeOutcome, encodeFailure, encodeOutcome } from '../../../src/operations/executors/sent-result';
import { planStudy } from '../../../src/research/study/plan-study';
import { performRun } from '../../../src/research/study/runs';
import { basketFrom } from '../../support/baskets';
import { PLANTED_COSTS } from '../../support/markets';
import { temporaryWorkspace } from '../../support/workspace';

const { workspace, addDataset } = temporaryWorkspace();
const id = { fold: 0, candidate: 0, seed: 0 };
const options = { threads: 1, signal: new AbortController().signal, report() {} };
const inputOf = (preset: string, settings = {}) =>
  planStudy(workspace, { dataset: 'bars', preset, settings: { ...PLANTED_COSTS, ...settings }, vary: [] });

beforeAll(() => addDataset('bars', simulateMarket('trend', 4, 3000).bars, { source: '/home/private/bars.csv' }));

test('any password is read from an address, and is in neither what is shown nor a refusal', () => {
  const password = fc.string({ unit: 'grapheme' }).chain((head) => fc.string().map((tail) => `${head}secret${tail}`));
  fc.assert(
    fc.property(password, (password) => {
      const address = readQueueAddress(`rediss://me:${encodeURIComponent(password)}@[::1]/3`);
      expect(address).toMatchObject({ password, host: '::1', port: 6379, db: 3, shown: 'rediss://[::1]:6379/3' });
      let told;
      try {
        told = readQueueAddress(`redis://:${password}@host`).shown;
      } catch (error) {
        expect(error).toBeInstanceOf(UserError);
        told = error.message;
      }
      expect(told).not.toContain('secret');
    }),
    { seed: 1, numRuns: 500 },
  );
  for (const text of ['', 'host:6379', 'http://host', 'redis://host/x', 'redis://host?ca=a', 'redis://me:12/3@host'])
    expect(() => readQueueAddress(text), text).toThrow(UserError);
});

test('bars and plans arrive as they were, without where they came from', async () => {
  const { market: basket } = basketFrom(simulateBasket(5, { members: 3, years: 1, edge: 0 }));
  const { market, design, plans, dataset } = await inputOf('ridge');
  const columns = new Map([['$', market.bars.close.map(() => NaN)]]);
  const ruled = { ...market, bars: { ...market.bars, columns }, rules: new Uint8Array(3000).fill(64) };
  for (const one of [basket, ruled]) expect(await decodeBars(encodeBars(one))).toEqual(one);
  const short = { ...market, bars: { ...market.bars, low: market.bars.low.subarray(1) } };
  await expect(decodeBars(encodeBars(short))).rejects.toThrow(/damaged/);

  const sent = decodePlans(encodePlans({ design, plans, dataset }));
  expect(sent).toEqual({ design, plans, dataset: { ...dataset, source: '' } });
  expect(() => decodePlans(encodePlans({ design, plans: [], dataset }))).toThrow(/damaged/);
});

test.each(['default', 'ridge', 'rrl', 'a3c', 'ppo', 'q-learning'])('a result of %s arrives whole', async (preset) => {
  const input = await inputOf(preset, preset === 'ridge' ? {} : { steps: 4000 });
  const outcome = await performRun(input, id, options);
  expect(await decodeOutcome(encodeOutcome(id, outcome), input, id)).toEqual(outcome);
});

test("a result that cannot be its run's is refused", async () => {
  const input = await inputOf('ridge');
  const outcome = await performRun(input, id, options);
  const { member, positions } = outcome;
  const unsound = [
    { positions: positions.subarray(1) },
    { positions: positions.with(5, NaN) },
    { positions: positions.with(5, 2) },
    { member: { ...member, weights: member.weights.with(0, Infinity) } },
    { member: { ...member, scaler: member.scaler.slice(1) } },
    { member: { ...member, design: { agent: 'unknown' } } },
    { summary: { ...outcome.summary, steps: 'many' } },
  ].map((change) => encodeOutcome(id, { ...outcome, ...change }));
  const whole = encodeOutcome(id, outcome);
  const flipped = whole.with(whole.length >> 1, ~whole[whole.length >> 1]);
  for (const bytes of [...unsound, flipped, whole.subarray(0, 100), encodeOutcome({ ...id, seed: 1 }, outcome)])
    await expect(decodeOutcome(bytes, input, id)).rejects.toThrow(/damaged/);

  expect(await decodeOutcome(encodeOutcome(id, null), input, id)).toBeNull();
  await expect(decodeOutcome(encodeFailure('attic', 'No\u001b[2J room.'), input, id)).rejects.toThrow('No [2J room.');
});
