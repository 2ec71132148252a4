// What a scan tests, and the rule that trades each input. The two are made from one formula, so they cannot differ.
import { formulaOfFeature } from '../../features/catalogue';
import { compileFormula } from '../../features/formula/compile';
import type { Indicator } from '../../features/indicator';

export interface ScanInput {
  /** As it is shown. */
  name: string;
  formula: string;
  /** From -1 to 1, and around 0 at the input's usual level so far. */
  signal: Indicator;
}

const signalOf = (formula: string): string => `clip(standardize(${formula}), -1, 1)`;

/** A column hides a built-in feature of its name, as it does in a rule. */
export function scanInputs(features: string[], columns: string[]): ScanInput[] {
  const inputs = features
    .filter((feature) => !columns.includes(feature))
    .map((feature) => ({ name: feature.replace(/^column:/, ''), formula: formulaOfFeature(feature) }));
  return inputs
    .filter(({ formula }, index) => inputs.findIndex((other) => other.formula === formula) === index)
    .map((input) => ({ ...input, signal: compileFormula(signalOf(input.formula)) }));
}

/** Each bar's signal is held for the horizon, so the position is the mean of the latest ones. */
export function ruleOf({ formula }: ScanInput, side: number, horizon: number): string {
  return (side < 0 ? '-' : '') + (horizon === 1 ? signalOf(formula) : `sma(${signalOf(formula)}, ${horizon})`);
}
