import { z } from 'zod';
import { movesOf } from './clock-moves';
import { type Dataset, dataset } from './datasets';
import { type AccountConfig, accounting } from './results';

/** The parts of a dataset that can be edited, as they stood when a model, a run or a study was made. */
export const madeOn = dataset.pick({ instrument: true, adjustments: true, joins: true, moves: true });
export type MadeOn = z.infer<typeof madeOn>;

export function madeOnOf(version: MadeOn & Pick<Dataset, 'members'>): MadeOn {
  const [{ instrument, adjustments, joins }, moves] = [version, movesOf(version)];
  return { instrument, adjustments, ...(joins && { joins }), ...(moves.length > 0 && { moves }) };
}

/** All that a result rests on: the bars by their hash, their hours and adjustments, and each cost with its source. */
export const basis = z.object({
  dataset: dataset.pick({ name: true, hash: true, importedAt: true, interval: true, simulated: true }),
  madeOn,
  accounting,
});
export type Basis = z.infer<typeof basis>;

export function basisOf(version: Dataset, accounting: AccountConfig): Basis {
  const { name, hash, importedAt, interval, simulated } = version;
  return { dataset: { name, hash, importedAt, interval, simulated }, madeOn: madeOnOf(version), accounting };
}
