import { widthOf } from '../../market/basket';
import type { Rows } from '../../market/ranges';
import { barsOfPass, decisionsKey, decisionsOf } from '../decisions';
import type { SignalSource } from '../signals';

/** A finished study's walk-forward record: one range on one running account, decided by each fold's ensemble in turn. */
export interface StudyRecord extends Pick<
  SignalSource,
  'dataset' | 'accounting' | 'criteria' | 'segments' | 'warnings'
> {
  /** All of its test ranges. */
  rows: Rows;
  /** The extra columns that any fold reads. */
  inputs: string[];
  recipe?: string[];
  netProfit?: number;
}

/** @param isAsStored its costs and sizing are those of its stored result, so it should give that again */
export function studySource(title: string, record: StudyRecord, isAsStored: boolean): SignalSource {
  const { dataset, accounting, criteria, segments, warnings, rows, inputs, recipe, netProfit } = record;
  return {
    ...{ title, dataset, accounting, criteria, segments, warnings },
    key: JSON.stringify(segments.map(({ rows, strategy }) => [rows, decisionsKey(strategy)])),
    ranges: [{ ...rows, name: 'walk-forward', storedProfit: isAsStored ? netProfit : undefined }],

    async signalsOn(market, workspace) {
      const decisions = [];
      for (const { strategy } of segments) {
        decisions.push(await decisionsOf(workspace, strategy, barsOfPass(strategy, market)));
      }
      // The folds may have chosen agents of different kinds, and then only positions are common to all.
      const width = Math.min(...decisions.map(({ positions, outputs }) => outputs.length / positions.length));
      const columns = widthOf(market);
      const [positions, outputs] = [columns, width].map((each) => new Float32Array(each * market.bars.time.length));
      for (const [fold, { rows, strategy }] of segments.entries()) {
        const [from, to] = [rows.start, rows.end].map((row) => row - (strategy.rows?.start ?? 0));
        positions.set(decisions[fold].positions.subarray(columns * from, columns * to), columns * rows.start);
        outputs.set(decisions[fold].outputs.subarray(width * from, width * to), width * rows.start);
      }
      return { positions, outputs, rows, covers: rows, decisions, provenance: { inputs, recipe }, warnings: [] };
    },
  };
}
