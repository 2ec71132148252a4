// Whether a dataset's longer bars are in the workspace already. A name says nothing about that.
import type { Dataset } from '../contract/datasets';
import { formatInterval } from '../contract/time';
import { datasetShelf, listDatasets } from './datasets';
import { hashOf } from './hash';
import { freeName } from './names';

/** Equal keys mean the same longer bars, with the same costs. */
export const resamplingKey = ({ hash, instrument, adjustments, realJumps = [] }: Dataset, interval: number): string =>
  hashOf([hash, instrument, adjustments, realJumps, interval]);

/** The dataset that resampling would give today, or else a free name for it. */
export async function findResampled(workspace: string, source: Dataset, interval: number) {
  const key = resamplingKey(source, interval);
  const made = (await listDatasets(workspace)).datasets.find(
    ({ resampledFrom, earlierTerms, appended, simulated }) =>
      resampledFrom === key && !earlierTerms && !appended && simulated === source.simulated,
  );
  const name = made?.name ?? freeName([datasetShelf(workspace)], source.name, `-${formatInterval(interval)}`);
  return { name, exists: made !== undefined };
}
