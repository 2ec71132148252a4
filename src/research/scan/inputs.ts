// What a scan tests, and the rule that trades each input.
import { formulaOfFeature } from '../../features/catalogue';
import { compileFormula } from '../../features/formula/compile';
import type { Indicator } from '../../features/indicator';

export interface ScanInput {
  /** As it is shown. */
  name: string;
  formula: string;
  /** Its z-score among its values so far. */
  score: Indicator;
}

const scoreOf = (formula: string): string => `standardize(${formula})`;

/** A column hides a built-in feature of its name, as it does in a rule. */
export function scanInputs(features: string[], columns: string[]): ScanInput[] {
  const inputs = features
    .filter((feature) => !columns.includes(feature))
    .map((feature) => ({ name: feature.replace(/^column:/, ''), formula: formulaOfFeature(feature) }));
  return inputs
    .filter(({ formula }, index) => inputs.findIndex((other) => other.formula === formula) === index)
    .map((input) => ({ ...input, score: compileFormula(scoreOf(input.formula)) }));
}

/** Each bar's signal is held for the horizon, so the position is the mean of the latest ones. */
export function ruleOf({ formula }: ScanInput, side: number, horizon: number): string {
  const signal = `clip(${scoreOf(formula)}, -1, 1)`;
  return (side < 0 ? '-' : '') + (horizon === 1 ? signal : `sma(${signal}, ${horizon})`);
}
