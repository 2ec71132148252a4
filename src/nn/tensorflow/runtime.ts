import { createRequire } from 'node:module';
import util from 'node:util';
import type * as tfjs from '@tensorflow/tfjs';

export type TensorFlow = typeof tfjs;

export interface ScalarWriter {
  scalar(name: string, value: number, step: number): void;
  flush(): void;
}

export interface Runtime {
  tf: TensorFlow;
  label: string;
  /** Only the native library can write TensorBoard's files. */
  openLog: ((folder: string) => ScalarWriter) | null;
}

const require = createRequire(import.meta.url);
let runtime: Runtime | undefined;

function loadNative(): Runtime | null {
  if (process.env.HOLDOUT_TENSORFLOW === 'js') return null;
  process.env.TF_CPP_MIN_LOG_LEVEL ??= '3';
  // Its reordered sums would make a seed's result depend on the machine's load, and it announces itself on stderr.
  process.env.TF_ENABLE_ONEDNN_OPTS ??= '0';
  // tfjs-node calls these two, which Node 23 removed.
  Object.assign(util, { isArray: Array.isArray, isNullOrUndefined: (value: unknown) => (value ?? null) === null });
  // Its loader uses an old URL parser, and Node would say so on the user's terminal.
  process.noDeprecation = true;
  try {
    const tf = require('@tensorflow/tfjs-node');
    const label = `TensorFlow ${tf.findBackend('tensorflow').binding.TF_Version}, native`;
    return { tf, label, openLog: (folder) => tf.node.summaryFileWriter(folder) };
  } catch {
    // It is an optional install, whose native library many machines cannot get.
    return null;
  }
}

function loadPlain(): Runtime {
  const tf: TensorFlow = require('@tensorflow/tfjs');
  // Otherwise it prints advice to install the very library that is missing.
  tf.env().set('PROD', true);
  return { tf, label: 'TensorFlow.js, without the native library', openLog: null };
}

export const loadTensorFlow = (): Runtime => (runtime ??= loadNative() ?? loadPlain());
