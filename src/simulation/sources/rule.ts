import { datasetWarnings } from '../../contract/dataset-warnings';
import type { Dataset } from '../../contract/datasets';
import { message } from '../../contract/messages';
import { barLabel } from '../../contract/trading-dates';
import { compileFormula, scopeOf, settleFormula } from '../../features/formula/compile';
import { formulaWarnings, positionsFrom, valuesByMember } from '../../features/formula/values';
import { widthOf } from '../../market/basket';
import { marketKey } from '../../workspace/markets';
import type { Seen } from '../in-sample';
import { formulasKey } from '../../workspace/joins';
import { criteriaOf, resolveSettings } from '../resolve';
import type { SignalSource } from '../signals';
import { refuseTrainingSettings } from '../strategy';

/**
 * A formula as the position. It was chosen by someone who may have seen any bar, so it is judged as a file of positions is.
 * @param seen the bars on which a scan chose it
 */
export function ruleSource(
  typed: string,
  dataset: Dataset,
  given: Record<string, unknown> = {},
  seen?: Seen,
): SignalSource {
  refuseTrainingSettings(given);
  const rule = settleFormula(typed, scopeOf(dataset));
  const { columns } = compileFormula(rule);
  const { accounting, settings } = resolveSettings({ given, instrument: dataset.instrument, dataset });
  return {
    ...{ title: typed.trim(), dataset, accounting, criteria: criteriaOf(settings), segments: [] },
    key: JSON.stringify([rule, marketKey(dataset), seen, ...formulasKey(dataset, [rule])]),
    warnings: datasetWarnings(dataset, columns),
    inSampleWarning: seen && message('rule-from-scan', { until: barLabel(dataset, seen.to) }),

    async signalsOn(market) {
      const values = valuesByMember(market, rule);
      const [width, ready] = [widthOf(market), values.findIndex(Number.isFinite)];
      return {
        positions: positionsFrom(values),
        outputs: new Float32Array(0),
        rows: { start: Math.max(0, Math.floor(ready / width)), end: values.length / width },
        decisions: [],
        provenance: { inputs: columns, seen, recipe: [rule] },
        warnings: formulaWarnings(market, rule, values, positionsFrom),
      };
    },
  };
}
