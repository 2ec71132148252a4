// Refuses a run that would not fit, before it starts.
import { availableParallelism, totalmem } from 'node:os';
import type { DataSize } from '../agents/agent';
import { agentFor } from '../agents/registry';
import { UserError } from '../contract/errors';
import type { AccountConfig } from '../contract/results';
import type { Settings } from '../contract/settings';
import type { Split } from '../simulation/split';
import { MOST_BARS } from './end-to-end';

/** WebAssembly memory ends at 4 GiB, and the estimate leaves out padding. */
const MOST_ARENA_BYTES = 3.5 * 2 ** 30;
const FRACTION_OF_MACHINE = 0.8;
/** The bars and their shared copy, the steps between features, the P&L table, decisions and ledgers. */
const BYTES_A_BAR = 310;
/** For each row and member of a basket. Its members' features and tables are made one at a time. */
const BYTES_A_CELL = 100;

interface SizedRun {
  preset: string;
  settings: Settings;
  features: string[];
  split: Split;
  accounting: AccountConfig;
}

/** The most bars of a range that a run's agent is given. In a basket, each member's count. */
function barsGiven(run: SizedRun, range: 'train' | 'validation'): number {
  const [{ start, end }, members] = [run.split[range], run.accounting.portfolio?.members.length];
  return Math.min((members ?? 1) * (end - start), members && !agentFor(run).panelSolver ? MOST_BARS[range] : Infinity);
}

export const dataSizeOf = (run: SizedRun): DataSize => ({
  features: run.features.length,
  trainBars: barsGiven(run, 'train'),
});

/** How many such runs fit in memory side by side. */
export function runsThatFit(plan: SizedRun & { threads: number }, bars: number): number {
  const { settings, features } = plan;
  const [members = 0, size] = [plan.accounting.portfolio?.members.length, dataSizeOf(plan)];
  const threads = Math.min(plan.threads, availableParallelism());
  const arena = agentFor(plan).training.arenaBytes(settings, size, threads);
  if (arena > MOST_ARENA_BYTES) {
    throw new UserError('run-too-large', { limit: 'working-memory', needed: arena, most: MOST_ARENA_BYTES });
  }
  const laid = agentFor(plan).panelSolver ? 0 : size.trainBars + barsGiven(plan, 'validation');
  const needed = arena + bars * members * BYTES_A_CELL + (members ? laid : bars) * (BYTES_A_BAR + 4 * features.length);
  const machine = Math.min(totalmem(), process.constrainedMemory() || Infinity);
  const runs = Math.floor((FRACTION_OF_MACHINE * machine) / needed);
  if (runs < 1) throw new UserError('run-too-large', { limit: 'machine', needed, most: machine });
  return runs;
}
