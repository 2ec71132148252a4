// A formula's values over all of a market's bars.
import { type Message, message } from '../../contract/messages';
import { byMember } from '../../market/basket';
import type { Market } from '../../market/bars';
import { shared } from '../../market/shared-memory';
import { withCrossSections } from '../cross-sections';
import { FeatureStream } from '../stream';
import { compileFormula } from './compile';
import type { Level } from './levels';

/** Each formula's values, with NaN where it is empty. */
export function formulaValues(market: Market, formulas: string[], level?: Level): Float64Array[] {
  const scope = { columns: [...market.bars.columns.keys()], interval: market.interval };
  return new FeatureStream(formulas.map((formula) => compileFormula(formula, scope, level))).updateAll(market);
}

/** One formula's values. A basket's have a column for each member, which is empty until the member begins. */
export const valuesByMember = (market: Market, formula: string): Float32Array | Float64Array =>
  byMember(withCrossSections(market, [formula]), (own) => formulaValues(own, [formula])[0], NaN);

/** Another dataset's values at some of its rows, in memory that threads share. Row -1 is empty. */
export function valuesAt(values: Float64Array, rows: Int32Array): Float64Array {
  const picked = shared(Float64Array, rows.length);
  for (let i = 0; i < rows.length; i++)
    picked[i] = rows[i] >= 0 && Number.isFinite(values[rows[i]]) ? values[rows[i]] : NaN;
  return picked;
}

/** A rule's target at each close: its value cut to -1..1, and flat where it is empty. */
export const positionsFrom = <Values extends Float32Array | Float64Array>(values: Values): Values =>
  values.map((value) => Math.max(-1, Math.min(1, value)) || 0) as Values;

export function rulePositions(market: Market, rule: string): Float64Array {
  const [values] = formulaValues(market, [rule]);
  return positionsFrom(values);
}

/** In adjusted bars the level of price is a convention, so this is another. A power of two scales without rounding. */
function atOtherLevel(market: Market): Market {
  const { firstFactors, basket } = market;
  if (basket) {
    const members = basket.members.map((member) => ({ ...member, market: atOtherLevel(member.market) }));
    return { ...market, basket: { ...basket, members } };
  }
  if (!firstFactors) return market;
  const { price, volume } = firstFactors;
  return { ...market, firstFactors: { price: price * 4, volume: market.writtenVolume ? volume / 4 : volume } };
}

/** @param asUsed what is made of its values, such as positions */
export function formulaWarnings(
  market: Market,
  formula: string,
  values: Float32Array | Float64Array,
  asUsed = (own: typeof values) => own,
): Message[] {
  if (!values.some(Number.isFinite)) return [message('formula-never-ready', { formula })];
  if (!(market.basket?.members ?? [{ market }]).some((own) => own.market.firstFactors)) return [];
  const [own, others] = [values, valuesByMember(atOtherLevel(market), formula)].map(asUsed);
  const differs = own.some((value, row) => Math.abs(value - others[row]) > 1e-6 * Math.max(1, Math.abs(value)));
  return differs ? [message('formula-uses-level', { formula })] : [];
}
