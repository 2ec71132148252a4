// The bars on which a scan chose each rule and each input, so that no result takes them for unseen.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { spanAfterMoves } from '../contract/clock-moves';
import type { Bar, Dataset } from '../contract/datasets';
import { UserError } from '../contract/errors';
import { isoTime } from '../contract/operation';
import { writeAtomically } from './files';
import { hashOf } from './hash';
import { trialsFolder } from './trials';
import { isInMemory, type Store } from './store';

const span = z.object({ from: isoTime, to: isoTime });
type Span = z.infer<typeof span>;

/** A dataset keeps its first bar when it is renamed or extended. */
const pathOf = (workspace: string, first: Pick<Bar, 'time' | 'open'>, rule: string): string =>
  join(trialsFolder(workspace), 'rules', `${hashOf([first.time, first.open, rule.replace(/\s/g, '')])}.json`);

/** An input is logged as a rule is, under a text that no rule has. */
export const asInput = (formula: string): string => `input:${formula}`;

async function readSpan(path: string): Promise<Span | undefined> {
  try {
    return span.parse(JSON.parse(await readFile(path, 'utf8')));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
    throw (error as NodeJS.ErrnoException).syscall ? error : new UserError('damaged', { kind: 'trials', path });
  }
}

/** The scan may have been made before any correction of the dataset's zone, when its first bar had another time. */
export async function scannedFor(workspace: Store, dataset: Dataset, rule: string): Promise<Span | undefined> {
  if (isInMemory(workspace)) return undefined;
  const { first, moves = [] } = dataset;
  let longest: Span | undefined;
  for (const [count, time] of [...moves.map((move) => move.first), first.time].entries()) {
    const logged = await readSpan(pathOf(workspace, { ...first, time }, rule));
    const found = logged && spanAfterMoves(logged, { moves: moves.slice(0, count) }, dataset);
    if (found && (!longest || Date.parse(found.to) > Date.parse(longest.to))) longest = found;
  }
  return longest;
}

/** Scans begin at the first bar, so the longest holds the others. */
export async function logScannedRule(
  workspace: string,
  dataset: Dataset,
  rule: string,
  { from, to }: Span,
): Promise<void> {
  const known = await scannedFor(workspace, dataset, rule);
  if (known && Date.parse(known.to) >= Date.parse(to)) return;
  await writeAtomically(pathOf(workspace, dataset.first, rule), JSON.stringify({ from, to }));
}
