// Runs an exported model as a user would: knowing only what the file says of itself.
import { createRequire } from 'node:module';
import { resolve } from 'node:path';

const { InferenceSession, Tensor } = createRequire(resolve('test/onnxruntime/package.json'))('onnxruntime-node');

export async function openOnnx(file: string, batch = 1) {
  // One step is far too small to share among threads.
  const session = await InferenceSession.create(file, { intraOpNumThreads: 1 });
  const feeds = Object.fromEntries(
    session.inputMetadata.map(({ name, type, shape: [, width] }) => [
      name,
      new Tensor(type, new Array(batch * width).fill(0), [batch, width]),
    ]),
  );
  const state = session.inputNames.filter((name) => session.outputNames.includes(`next_${name}`));
  return {
    session,
    /** With no positions forced on it, it holds its own last target. */
    async step(features: ArrayLike<number>, positions?: ArrayLike<number>) {
      feeds.features.data.set(features);
      if (positions) feeds.position.data.set(positions);
      const outputs = await session.run(feeds);
      for (const name of state) feeds[name] = outputs[`next_${name}`];
      feeds.position.data.set(outputs.target.data);
      return outputs;
    },
  };
}
