// Chooses the build of the kernels for this processor, and trusts it only once it has given known outputs.
import { UserError } from '../contract/errors';
import { setFlags, stopWidening, wasmModule } from '../market/runtime';
import { wrongKernels } from './kernel-check';

export interface CompiledKernels {
  module: WebAssembly.Module;
  vectorBits: 128 | 256;
}

let chosen: CompiledKernels | undefined;

export function chooseKernels(mayWiden: boolean, check = wrongKernels): CompiledKernels {
  if (mayWiden && check(wasmModule('kernels')).length === 0) return { module: wasmModule('kernels'), vectorBits: 256 };
  stopWidening();
  // Other processors have 32 vector registers, which hold whole tiles.
  const module = wasmModule(process.arch === 'x64' ? 'half-tiles' : 'kernels');
  const wrong = check(module);
  if (wrong.length > 0) throw new UserError('kernels-wrong', { kernels: wrong, v8: process.versions.v8 });
  return { module, vectorBits: 128 };
}

export const compiledKernels = (): CompiledKernels =>
  (chosen ??= chooseKernels(setFlags().widening !== null && process.env.HOLDOUT_VECTOR_BITS !== '128'));
