import { unzipSync, zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { pack, unpack } from '../../../src/workspace/archive';

const weights = Float32Array.from({ length: 5000 }, (_, index) => index % 7);
const stored = pack({ format: 2 }, { weights, none: new Float64Array(0) });
const deflated = zipSync(unzipSync(stored), { level: 9 });

test('an archive opens as it was written, and after another tool has compressed it', async () => {
  for (const bytes of [stored, deflated]) {
    const { manifest, array } = await unpack(bytes);
    expect([manifest, array('weights'), array('none').length]).toEqual([{ format: 2 }, weights, 0]);
  }
});

test('an entry that unpacks to more than it declares is damage', async () => {
  const lying = Buffer.from(deflated);
  // In the central directory, an entry's size stands 22 bytes before its name.
  lying.writeUInt32LE(4000, lying.lastIndexOf('weights.f32') - 22);
  await expect(unpack(lying, 10_000)).rejects.toMatchObject({ detail: { code: 'bad-archive' } });
});
