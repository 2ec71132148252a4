import type { Arena } from './arena';
import type { Backend } from './network';
import { SimdNetwork } from './simd/network';

export const simdBackend = (arena: Arena): Backend => ({
  label: 'WebAssembly SIMD',
  create: (shape) => new SimdNetwork(arena, shape),
});

export async function loadBackend(name: 'simd' | 'tensorflow', arena: Arena): Promise<Backend> {
  if (name === 'simd') return simdBackend(arena);
  const [{ loadTensorFlow }, { TensorFlowNetwork }] = await Promise.all([
    import('./tensorflow/runtime'),
    import('./tensorflow/network'),
  ]);
  const { tf, label } = loadTensorFlow();
  return { label, create: (shape) => new TensorFlowNetwork(tf, shape) };
}
