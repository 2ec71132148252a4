import type { Arena } from './arena';
import { compiledKernels } from './compiled-kernels';
import type { Backend } from './network';
import { SimdNetwork } from './simd/network';

export const simdLabel = (): string => `WebAssembly SIMD, ${compiledKernels().vectorBits}-bit`;

export async function loadBackend(name: 'simd' | 'tensorflow', arena: Arena): Promise<Backend> {
  if (name === 'simd') return { label: simdLabel(), create: (shape) => new SimdNetwork(arena, shape) };
  const [{ loadTensorFlow }, { TensorFlowNetwork }] = await Promise.all([
    import('./tensorflow/runtime'),
    import('./tensorflow/network'),
  ]);
  const { tf, label } = loadTensorFlow();
  return { label, create: (shape) => new TensorFlowNetwork(tf, arena, shape) };
}
