import type { Diagnosis } from '../events';
import type { Text } from './text';

type Format = 'holdout' | 'onnx' | 'tfjs';
type Range = 'training' | 'validation';

/** The codes and fields of messages about settings, agents, training and exporting a model. */
export interface TrainingMessages {
  'unknown-setting': { key: string };
  /** `given` is JSON. */
  'bad-setting': { key: string; expects: string; given: string };
  'unknown-preset': { preset: string; known: string[] };
  'setting-unused': { key: string; preset: string };
  'setting-for-study': { key: string };
  'preset-not-for-study': { preset: string };
  'gru-needs-tensorflow': object;
  'penalty-needs-state-critic': object;
  'reward-needs-account': { preset: string; reward: string };
  'too-many-inputs': { depth: number; inputs: number };
  'too-many-for-ridge': { inputs: number; most: number };
  'too-many-epochs': { epochs: number; expects: string };
  'initial-weights-count': { given: number; needed: number };

  'training-range-short': { bars: number; of: number; needed: number };
  'prices-never-move': object;
  /** In bytes. */
  'run-too-large': { limit: 'working-memory' | 'machine'; needed: number; most: number };
  'out-of-working-memory': object;
  'kernels-wrong': { kernels: string[]; v8: string };
  'tensorboard-unavailable': object;

  'cannot-train-further': { model: string; isEnsemble: boolean };
  'parent-keeps-preset': { model: string; preset: string };
  'parent-keeps-setting': { key: string };
  'parent-other-interval': { model: string; dataset: string };
  'parent-has-seen': { model: string; range: 'validation' | 'test'; begins: string; until: string };

  diverged: { step: number; learningRate: number };
  'no-sharpe-ratio': { epoch: number };
  'training-thread-ended': object;
  'run-name-taken': { name: string };
  'run-paused': object;
  /** A run failed, but left a model. */
  'saved-despite': { cause: Text; model: string; kept: 'model' | 'best-weights' };

  // Models store these.
  'preset-chosen': { preset: string; keys: string[] };
  'trained-without-stops': { preset: string; keys: string[] };
  'trained-with-other-stops': { preset: string };
  'trained-on-full-positions': { preset: string; lots: boolean; impact: boolean };
  'trained-without-compounding': object;
  'split-for-new-bars': { added: number; each: number };
  'too-few-new-bars': { added: number; needed: number };
  'kept-flat': object;
  'unstable-updates': { approxKl: number; clipFraction: number };
  'poor-critic': { explainedVariance: number };
  'stopped-trading': { range: Range; trades: number };
  'stuck-on-side': { range: Range; side: 'long' | 'short' };
  churning: { range: Range; costsOverGross: number };
  overfitting: object;
  'fault-advice': { fault: Diagnosis['fault'] };

  'unknown-agent': { agent: string };
  'damaged-member': { part: 'design' | 'size' | 'weights' };
  'export-refused': { model: string; format: Format; reason: Text };
  'export-mixed-ensemble': object;
  'export-unsupported': { agent: string; instead: Format };

  'experiment-too-short': { dataset: string; from: string; to: string };
}
