import { statSync } from 'node:fs';
import { basename } from 'node:path';
import { datasetWarnings } from '../../contract/dataset-warnings';
import type { Dataset } from '../../contract/datasets';
import { message } from '../../contract/messages';
import type { AccountConfig } from '../../contract/results';
import { barLabel } from '../../contract/trading-dates';
import type { Market } from '../../market/bars';
import type { Rows } from '../../market/ranges';
import { marketKey } from '../../workspace/datasets';
import { criteriaOf, resolveSettings } from '../resolve';
import type { Provenance, SignalSource } from '../signals';
import { refuseTrainingSettings } from '../strategy';

interface PositionsFile {
  file: string;
  /** For times in the file that name none. */
  zone?: string;
  dataset: Dataset;
  given: Record<string, unknown>;
  /** Tells whether the positions on the rows that the file covers are the exported signals of a model. */
  recognise(
    record: { market: Market; accounting: AccountConfig; positions: ArrayLike<number> },
    rows: Rows,
  ): Promise<Omit<Provenance, 'inputs'>>;
}

export function positionsFileSource({ file, zone, dataset, given, recognise }: PositionsFile): SignalSource {
  refuseTrainingSettings(given);
  const { accounting, settings } = resolveSettings({ given, instrument: dataset.instrument, dataset });
  // Of a file that is not there, its reader tells.
  const { size, mtimeMs } = statSync(file, { throwIfNoEntry: false }) ?? {};
  return {
    ...{ title: basename(file), dataset, accounting, criteria: criteriaOf(settings), segments: [] },
    key: JSON.stringify([file, size, mtimeMs, zone, marketKey(dataset), dataset.reading, accounting.longOnly]),
    warnings: datasetWarnings(dataset),

    async signalsOn(market) {
      // The readers of tables are loaded on first use.
      const { positionsFromFile } = await import('../../ingest/positions/lay-on-bars');
      const { positions, warnings, caveats, rows } = await positionsFromFile(file, zone, dataset, market);
      const { seen, caveats: ofModel = [], ...known } = await recognise({ market, accounting, positions }, rows);
      const dates = seen && { from: barLabel(dataset, seen.from), to: barLabel(dataset, seen.to) };
      return {
        positions,
        outputs: new Float32Array(0),
        rows: { start: Math.max(0, positions.findIndex(Boolean)), end: positions.length },
        decisions: [],
        provenance: { ...known, inputs: 'file', seen, caveats: [...caveats, ...ofModel] },
        warnings: dates ? [...warnings, message('signals-of-a-model', dates)] : warnings,
      };
    },
  };
}
