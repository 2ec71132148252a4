import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { readLaunch } from '../../electron/launch';

test("model files come as paths or URLs, among Chromium's switches and the app's own folder", () => {
  const [folder, spaced] = [resolve('caller'), resolve('my models', 'b#1.holdout')];
  const args = ['--no-sandbox', '.', 'a.HOLDOUT', '--workspace', 'w.holdout', pathToFileURL(spaced).href, 'bars.csv'];
  expect(readLaunch(args, folder)).toEqual({
    workspace: resolve(folder, 'w.holdout'),
    modelFiles: [resolve(folder, 'a.HOLDOUT'), spaced],
  });
});
