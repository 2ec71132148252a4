// All that a formula may name, for completion and for `holdout functions`.
import type { FormulaTerm } from '../../contract/formulas';
import { BUILT_IN } from '../built-in';
import { columnInFormula } from './compile';
import { BAR_NAMES, BASKET_FUNCTIONS, FUNCTIONS, SPECIAL_FORMS, usageOf } from './functions';

const FEATURE_HELP: [RegExp, string][] = [
  [/^return$/, 'Log return from the previous close'],
  [/^direction$/, 'The sign of the return'],
  [/^range$/, '(high - low) / close'],
  [/^(upper|lower)Wick$/, 'The $1 wick, over the close'],
  [/^body$/, 'close - open, as printed'],
  [/^change$/, 'close - previous close, as printed'],
  [/^trend(\d+)$/, 'Mean return over about $1 bars'],
  [/^volatility(\d+)$/, 'Mean size of a return over about $1 bars'],
  [/^jump$/, 'The part of a return beyond twice its usual size'],
  [/^flow$/, 'The return, weighted by unusual volume'],
  [/^(jump|flow)(\d+)$/, 'Mean $1 over about $2 bars'],
  [/^volume(\d+)$/, 'Log of the volume of about $1 bars over its usual level'],
  [/^balance(\d+)$/, 'Mean step of on-balance volume over about $1 bars'],
  [/^(sin|cos)(\d+)h$/, 'Time of day, as a $1 wave of $2 hours'],
  [/^move$/, 'The return, in units of recent volatility'],
  [/^moveAgo(\d+)$/, 'lag(move, $1)'],
  [/^momentum(\d+)$/, 'Mean move over about $1 bars'],
  [/^meanMove(\d+)$/, 'sma(move, $1)'],
  [/^skew(\d+)$/, 'Mean cubed move over about $1 bars'],
  [/^earlier(\d+)$/, 'The moves of about $1 bars ago'],
  [/^crossing(\d+)$/, 'Momentum over $1 bars less its own mean, like a MACD histogram'],
  [/^channel(\d+)$/, 'From -1 at a low of about $1 bars to 1 at a high'],
  [/^breakout$/, 'Recent new highs less recent new lows'],
  [/^streak$/, 'How many moves running have gone one way, signed'],
  [/^runs$/, 'Direction of recent long streaks'],
  [/^strength$/, 'An RSI of 14 bars, from -1 to 1'],
  [/^upBars$/, 'Mean direction of recent bars'],
  [/^shock(\d+)$/, 'Direction of large moves over about $1 bars'],
  [/^burst(\d+)$/, 'Direction of bars with high volume over about $1 bars'],
  [/^heavyMove(\d+)$/, 'Moves weighted by volume over about $1 bars'],
  [/^gap$/, 'From the previous close to the open, in units of volatility'],
  [/^scaledRange$/, 'From the low to the high, in units of volatility'],
  [/^closeInRange$/, "From -1 at the bar's low to 1 at its high"],
  [/^calm$/, '1 over recent volatility'],
  [/^turmoil(\d+)$/, 'Log of the volatility of about $1 bars over its usual level'],
  [/^(sin|cos)Week$/, 'Day of the week, as a $1 wave'],
  [/^(\w+)\.(\w+)\.(\w+)$/, 'Order flow: $1 events by $2, $3'],
];

function helpOn(feature: string): string {
  const [pattern, help] = FEATURE_HELP.find(([pattern]) => pattern.test(feature)) ?? [feature, 'A built-in feature'];
  return feature.replace(pattern, help);
}

/** @param datasets the others in the workspace */
export function termsOf(columns: string[], datasets: string[], isBasket = true): FormulaTerm[] {
  const features = [...BUILT_IN].filter(
    ([name, feature]) => !BAR_NAMES.has(name) && feature.columns.every((needed) => columns.includes(needed)),
  );
  const group = (kind: FormulaTerm['kind'], rows: string[][]): FormulaTerm[] =>
    rows.map(([name, usage, help]) => ({ name, kind, usage, help }));
  return [
    ...group(
      'bar',
      [...BAR_NAMES].map(([name, { help }]) => [name, name, help]),
    ),
    ...group(
      'column',
      columns.map((name) => [name, columnInFormula(name), 'An extra column of the dataset']),
    ),
    ...group(
      'function',
      [...FUNCTIONS].map(([name, one]) => [name, usageOf(name, one), one.help]),
    ),
    ...group(
      'function',
      Object.entries({ ...SPECIAL_FORMS, ...(isBasket && BASKET_FUNCTIONS) }).map(([name, { usage, help }]) => [
        name,
        usage,
        help,
      ]),
    ),
    ...group(
      'feature',
      features.map(([name]) => [name, name, helpOn(name)]),
    ),
    ...group(
      'dataset',
      datasets.map((name) => [name, `of("${name}", close)`, 'Another dataset, as of this close']),
    ),
  ];
}
