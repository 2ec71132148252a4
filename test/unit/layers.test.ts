import { Linter } from 'eslint';
import { expect, test } from 'vitest';
import { layers } from '../../build/layers.js';

const config = [{ files: ['**/*.ts'], plugins: { own: { rules: { layers } } }, rules: { 'own/layers': 'error' } }];

test.each([
  ['src/agents/x.ts', "import '../nn/spec'; import '../contract/time'; import 'node:fs';", []],
  [
    'src/market/x.ts',
    "import '../trading/ledger';",
    ['market may import only market, contract, package.json; not trading'],
  ],
  ['src/cli/x.ts', "await import('../agents/train');", [expect.stringMatching(/not agents/)]],
  ['renderer/x.ts', "export * from '../src/jobs/perform';", [expect.stringMatching(/not jobs/)]],
  ['src/contract/x.ts', "import 'node:fs';", ['contract may not import from Node']],
  ['src/jobs/x.ts', "import 'electron';", ['jobs may not import Electron']],
])('the layer rule on %s: %s', (file, code, messages) => {
  expect(new Linter().verify(code, config, file).map(({ message }) => message)).toEqual(messages);
});
