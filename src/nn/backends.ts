import type { Arena } from './arena';
import type { Backend } from './network';
import { SimdNetwork } from './simd/network';

export const SIMD = 'WebAssembly SIMD';

export async function loadBackend(name: 'simd' | 'tensorflow', arena: Arena): Promise<Backend> {
  if (name === 'simd') return { label: SIMD, create: (shape) => new SimdNetwork(arena, shape) };
  const [{ loadTensorFlow }, { TensorFlowNetwork }] = await Promise.all([
    import('./tensorflow/runtime'),
    import('./tensorflow/network'),
  ]);
  const { tf, label } = loadTensorFlow();
  return { label, create: (shape) => new TensorFlowNetwork(tf, shape) };
}
