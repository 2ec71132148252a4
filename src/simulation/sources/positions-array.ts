import { datasetWarnings } from '../../contract/dataset-warnings';
import type { Dataset } from '../../contract/datasets';
import { UserError } from '../../contract/errors';
import { sha256 } from '../../workspace/hash';
import { criteriaOf, resolveSettings } from '../resolve';
import type { SignalSource } from '../signals';
import { refuseTrainingSettings } from '../strategy';

/** A series is flat until its first number, as an indicator is empty until it has enough bars. A later gap could mean flat or held. */
function readPositions(values: ArrayLike<number | null>, bars: number, members: number): Float64Array {
  if (values.length !== bars * members)
    throw new UserError('positions-wrong-length', { length: values.length, bars, members });
  const hasBegun = new Uint8Array(members);
  return new Float64Array(values.length).map((_, index) => {
    const value = values[index];
    if ((value === null || Number.isNaN(value)) && !hasBegun[index % members]) return 0;
    if (typeof value !== 'number' || !(Math.abs(value) <= 1))
      throw new UserError('bad-position', { index, value: typeof value === 'string' ? `"${value}"` : String(value) });
    hasBegun[index % members] = 1;
    return value;
  });
}

/** A position for each close, with a column for each of a basket's members. It is judged as a file of positions is. */
export function positionsArraySource(
  values: ArrayLike<number | null>,
  dataset: Dataset,
  given: Record<string, unknown>,
): SignalSource {
  refuseTrainingSettings(given);
  const width = dataset.members?.length ?? 1;
  const positions = readPositions(values, dataset.bars, width);
  const { accounting, settings } = resolveSettings({ given, instrument: dataset.instrument, dataset });
  const rows = { start: Math.max(0, Math.floor(positions.findIndex(Boolean) / width)), end: dataset.bars };
  return {
    ...{ title: 'positions', dataset, accounting, criteria: criteriaOf(settings), segments: [] },
    key: sha256(positions),
    warnings: datasetWarnings(dataset),
    signalsOn: async () => ({
      ...{ positions, rows, outputs: new Float32Array(0) },
      ...{ decisions: [], provenance: { inputs: 'file' }, warnings: [] },
    }),
  };
}
