import { afterAll } from 'vitest';
import type { Dataset } from '../../../src/contract/datasets';
import { readBars } from '../../../src/workspace/bar-files';
import { readFunding } from '../../../src/workspace/funding';
import type { MockSource } from './server';

// A proxy of the machine's own would take these requests away from loopback.
for (const name of Object.keys(process.env)) if (/^(?:https?|all|no)_proxy$/i.test(name)) process.env[name] = '';

const started: MockSource[] = [];
afterAll(() => started.forEach((source) => source.close()));

/** Starts a mock, which lasts to the end of the file's tests. */
export async function serving<Source extends MockSource>(source: Source): Promise<Source> {
  started.push(source);
  return source.start();
}

/** A dataset's or a member's bars, as a mock lists them. */
export async function candlesOf(workspace: string, dataset: Dataset): Promise<number[][]> {
  const { time, open, high, low, close, volume } = await readBars(workspace, dataset);
  return Array.from(time, (at, row) => [at / 1000, open[row], high[row], low[row], close[row], volume[row]]);
}

export const ratesOf = async (workspace: string, { instrument }: Dataset): Promise<number[][]> =>
  (await readFunding(workspace, instrument.funding)).map(([time, rate]) => [time / 1000, rate]);
