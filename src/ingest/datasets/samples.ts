// The datasets that come with the app.
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { type Dataset, SAMPLE_NAMES } from '../../contract/datasets';
import { message } from '../../contract/messages';
import { MINUTE } from '../../contract/time';
import type { WrittenBars } from '../../market/bars';
import { simulateMarket } from '../../market/simulated';
import { simulateBasket } from '../../market/simulated-basket';
import { datasetShelf, listDatasets, type NewDataset, saveDataset } from '../../workspace/datasets';
import { writeAtomically } from '../../workspace/files';
import { freeName } from '../../workspace/names';
import { saveBasket } from '../basket/draft';
import { type ImportContext, PLAIN_INSTRUMENT, readSource } from './read-source';

type Sample = keyof typeof SAMPLE_NAMES;
type Made = Pick<NewDataset, 'interval' | 'instrument' | 'simulated' | 'notes'> & { bars: WrittenBars };

const MAKERS: Record<Exclude<Sample, 'basket'>, (context: ImportContext) => Promise<Made>> = {
  simulated: async () => ({
    bars: simulateMarket('trend', 1, 150_000).bars,
    interval: MINUTE,
    instrument: { ...PLAIN_INSTRUMENT, costs: { perUnit: 3, rate: 0, slippage: 0 } },
    simulated: true,
    notes: [message('prices-simulated')],
  }),

  async real(context) {
    const files = [createRequire(import.meta.url).resolve('#dist/samples/sp500-2000.csv')];
    const { bars, interval, notes } = await readSource({ files }, context);
    const instrument = { ...PLAIN_INSTRUMENT, daysPerYear: 252, costs: { rate: 0.0001, slippage: 0.0001 } };
    return { bars, interval, notes, instrument };
  },
};

async function saveSample(context: ImportContext, sample: Sample, name: string): Promise<Dataset> {
  const { workspace, signal } = context;
  const source = message('source-sample', { sample });
  if (sample === 'basket') {
    const members = simulateBasket(1).map((member) => ({ ...member, source }));
    return saveBasket(workspace, { name, sample, source, notes: [message('prices-simulated')] }, members, { signal });
  }
  const { bars, ...details } = await MAKERS[sample](context);
  return saveDataset(workspace, bars, { ...details, name, sample, source }, { signal });
}

async function findSample(workspace: string, sample: Sample): Promise<Dataset | undefined> {
  return (await listDatasets(workspace)).datasets.find((dataset) => dataset.sample === sample);
}

/** The sample itself, made if need be. It goes by another name where the user renamed it or took its name. */
export async function addSample(context: ImportContext, sample: Sample): Promise<Dataset> {
  const { workspace } = context;
  const present = await findSample(workspace, sample);
  if (present) return present;
  const name = freeName([datasetShelf(workspace)], SAMPLE_NAMES[sample]);
  return saveSample(context, sample, name).catch(async (error) => {
    // Another process may have been making it at the same time.
    const made = await findSample(workspace, sample);
    if (!made) throw error;
    return made;
  });
}

/** Returns the simulated sample, then the real one. With `once`, a workspace that has had them before gets none. */
export async function addSamples(context: ImportContext, once = false): Promise<Dataset[]> {
  const marker = join(context.workspace, 'datasets', 'samples-added');
  if (once && existsSync(marker)) return [];
  const samples = [await addSample(context, 'simulated'), await addSample(context, 'real')];
  await writeAtomically(marker, '');
  return samples;
}
