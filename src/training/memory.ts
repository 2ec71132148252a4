// Refuses a run that would not fit, before it starts.
import { availableParallelism, totalmem } from 'node:os';
import { agentFor } from '../agents/registry';
import { UserError } from '../contract/errors';
import type { AccountConfig } from '../contract/results';
import type { Settings } from '../contract/settings';
import type { Split } from '../simulation/split';

/** WebAssembly memory ends at 4 GiB, and the estimate leaves out padding. */
const MOST_ARENA_BYTES = 3.5 * 2 ** 30;
const FRACTION_OF_MACHINE = 0.8;
/** The bars and their shared copy, the steps between features, the P&L table, decisions and ledgers. */
const BYTES_A_BAR = 310;
/** For each row and member of a basket. Its members' features and tables are made one at a time. */
const BYTES_A_CELL = 100;

/** How many such runs fit in memory side by side. */
export function runsThatFit(
  plan: {
    preset: string;
    settings: Settings;
    features: string[];
    split: Split;
    threads: number;
    accounting: AccountConfig;
  },
  bars: number,
): number {
  const { settings, features, split } = plan;
  const members = plan.accounting.portfolio?.members.length;
  const size = { features: features.length, trainBars: (members ?? 1) * (split.train.end - split.train.start) };
  const threads = Math.min(plan.threads, availableParallelism());
  const arena = agentFor(plan).training.arenaBytes(settings, size, threads);
  if (arena > MOST_ARENA_BYTES) {
    throw new UserError('run-too-large', { limit: 'working-memory', needed: arena, most: MOST_ARENA_BYTES });
  }
  const needed = arena + bars * (members ? members * BYTES_A_CELL : BYTES_A_BAR + 4 * features.length);
  const machine = Math.min(totalmem(), process.constrainedMemory() || Infinity);
  const runs = Math.floor((FRACTION_OF_MACHINE * machine) / needed);
  if (runs < 1) throw new UserError('run-too-large', { limit: 'machine', needed, most: machine });
  return runs;
}
