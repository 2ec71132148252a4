import { statSync } from 'node:fs';
import { basename } from 'node:path';
import { datasetWarnings } from '../../contract/dataset-warnings';
import type { Dataset } from '../../contract/datasets';
import { hasCode } from '../../contract/errors';
import { type ValueFlags, valueFlags } from '../../contract/importing';
import { message } from '../../contract/messages';
import type { AccountConfig } from '../../contract/results';
import { barLabel } from '../../contract/trading-dates';
import type { Market } from '../../market/bars';
import type { Rows } from '../../market/ranges';
import { USUAL_LEVERAGE_LIMIT } from '../../trading/sizing';
import { marketKey } from '../../workspace/datasets';
import { criteriaOf, resolveSettings } from '../resolve';
import type { Provenance, SignalSource } from '../signals';
import { refuseTrainingSettings } from '../strategy';

interface PositionsFile extends ValueFlags {
  file: string;
  /** For times in the file that name none. */
  zone?: string;
  dataset: Dataset;
  given: Record<string, unknown>;
  /** Tells whether the positions on the rows that the file covers are the exported signals of a model. */
  recognise(
    record: { market: Market; accounting: AccountConfig; positions: ArrayLike<number> },
    rows: Rows,
    traded: ArrayLike<number>,
  ): Promise<Omit<Provenance, 'inputs'>>;
}

/** A column named `weight` that holds something else is passed over, as any other column is. */
const ifUnreadable = (error: unknown) =>
  hasCode(error, 'positions-bad-row', 'positions-column-empty') ? null : Promise.reject(error);

export function positionsFileSource(request: PositionsFile): SignalSource {
  const { file, dataset, given, recognise } = request;
  const reading = { ...valueFlags.parse(request), zone: request.zone };
  refuseTrainingSettings(given);
  const { accounting, settings } = resolveSettings({ given, instrument: dataset.instrument, dataset });
  // A quantity or a volatility target sizes positions itself, so only without them does a weight say how much to hold.
  const takesWeights = accounting.quantity === null && !accounting.volTarget;
  const limit = takesWeights ? Math.max(USUAL_LEVERAGE_LIMIT, accounting.maxLeverage ?? 0) : 1;
  // Of a file that is not there, its reader tells.
  const { size, mtimeMs } = statSync(file, { throwIfNoEntry: false }) ?? {};
  return {
    ...{ title: basename(file), dataset, accounting, criteria: criteriaOf(settings), segments: [] },
    key: JSON.stringify([
      file,
      size,
      mtimeMs,
      reading,
      marketKey(dataset),
      dataset.reading,
      accounting.longOnly,
      limit,
    ]),
    warnings: datasetWarnings(dataset),

    async signalsOn(market) {
      // The readers of tables are loaded on first use.
      const { positionsFromFile } = await import('../../ingest/positions/lay-on-bars');
      const read = (isChosen: boolean) =>
        positionsFromFile(file, { ...reading, weights: { limit, isChosen } }, dataset, market);
      const written = await read(false);
      const weights = takesWeights && written.weight === 'unread' ? await read(true).catch(ifUnreadable) : null;
      const isSized = weights?.positions.every((weight, bar) => !weight || weight * written.positions[bar] > 0);
      const { positions, warnings, caveats, rows, weight } = weights && isSized ? weights : written;
      const largest = positions.reduce((most, position) => Math.max(most, Math.abs(position)), 0);
      if (weight === 'read' && (isSized || largest > 1)) warnings.push(message('weights-traded', { largest }));
      const {
        seen,
        caveats: ofModel = [],
        ...known
      } = await recognise({ market, accounting, positions: written.positions }, rows, positions);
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
