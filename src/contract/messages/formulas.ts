import type { Text } from './text';

/** The codes and fields of messages about formulas. */
export interface FormulaMessages {
  /** Wraps one of the mistakes below. `position` counts characters from 0. */
  'bad-formula': { formula: string; position: number; length: number; mistake: Text; nearest?: string };

  'formula-empty': object;
  'formula-too-long': { most: number };
  'formula-too-deep': { most: number };
  'formula-too-large': object;
  'formula-unfinished': object;
  'formula-unclosed': { mark: string };
  'formula-unexpected': { found: string };
  'formula-lacks-operator': object;
  'formula-chained': object;
  'formula-stray-text': { usage: string };
  'formula-unknown-name': { name: string; nearest?: string; columns: string[] };
  'formula-unknown-function': { name: string; nearest?: string };
  'formula-unknown-column': { name: string; nearest?: string; columns: string[] };
  'formula-unknown-dataset': { name: string; nearest?: string };
  'formula-not-a-function': { name: string };
  'formula-arguments': { usage: string };
  'formula-bad-window': { usage: string; parameter: string; least: number; most: number; isNegative: boolean };
  'formula-bad-number': { usage: string; parameter: string };
  'formula-bad-interval': object;
  'formula-interval-short': { interval: number };
  'formula-needs-volume': { name: string };
  'formula-across-inside': { name: string; outer: 'on' | 'of' };
  'formula-of-basket': { name: string };
  'formula-needs-basket': { name: string };
  'formula-join-in-join': object;

  'formula-never-ready': { formula: string };
  'formula-uses-level': { formula: string };
  'formula-inputs-unused': { formulas: string[] };
  'look-ahead-needs-one': object;
  'rule-needs-dataset': object;
  'symbol-needs-positions': object;
  'joined-dataset-missing': { name: string };
  'joined-ends-early': { name: string; until: string };
  'joined-late': { name: string };
  'joined-replaced': { name: string };
  'series-not-tradable': { name: string };
  'read-as-series': { columns: string[] };
  'joined-not-loaded': { name: string };
}
