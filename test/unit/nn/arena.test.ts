import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { expect, test } from 'vitest';
import { Arena } from '../../../src/nn/arena';

const TAKE = `require('node:worker_threads').parentPort.postMessage(
  Array.from({ length: 100 }, () => new WebAssembly.Memory({ initial: 1 })).length)`;

async function memoriesForAThread() {
  const thread = new Worker(TAKE, { eval: true });
  const [[count]] = await Promise.all([once(thread, 'message'), once(thread, 'exit')]);
  return count;
}

test('many small arenas keep apart, and leave memories for other threads', async () => {
  const rooms = Array.from({ length: 300 }, () => new Arena().floats(1000));
  rooms.forEach((room, index) => room.set(room.map((zero) => zero + index)));
  expect(rooms.map((room) => [...new Set(room)])).toEqual(rooms.map((_, index) => [index]));
  expect(await memoriesForAThread()).toBe(100);
});

test('so do large ones that are done with', async () => {
  for (let run = 0; run < 100; run++) {
    new Arena().floats(2 ** 24);
    await new Promise(setImmediate);
  }
  expect(await memoriesForAThread()).toBe(100);
});
