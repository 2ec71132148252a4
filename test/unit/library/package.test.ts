// The built package, as a program of another project meets it.
import { execFile, spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { codeOf, typeCheckOf, writeExample } from '../../support/library';
import { temporaryWorkspace } from '../../support/workspace';

const { folder, workspace } = temporaryWorkspace();
const [project, home] = ['project', 'home'].map((name) => join(folder, name));
mkdirSync(join(project, 'node_modules'), { recursive: true });
symlinkSync(resolve('.'), join(project, 'node_modules', 'holdout'), 'junction');
writeExample(project, 'README.md');

/** It must end by itself and say nothing on standard error. Any folder that it made at home or for scratch would make `home`. */
async function node(...args: string[]) {
  const places = ['HOME', 'APPDATA', 'XDG_DATA_HOME', 'XDG_CONFIG_HOME', 'TMPDIR', 'TEMP'].map((name) => [name, home]);
  const env = { ...process.env, ...Object.fromEntries(places) };
  const { stdout, stderr } = await promisify(execFile)(process.execPath, args, { cwd: project, env });
  expect(stderr).toBe('');
  expect(readdirSync(folder)).not.toContain('home');
  return stdout;
}

function program(name: string, code: string): string {
  writeFileSync(join(project, name), code);
  return name;
}

test("the README's example learns", async () => {
  const [netProfit, sharpe] = (await node(writeExample(project, 'README.md'))).split(' ').map(Number);
  expect(netProfit).toBeGreaterThan(0);
  expect(sharpe).toBeGreaterThan(0);
});

test("the manual's examples run, and leave the process as they found it", async () => {
  const state = `JSON.stringify([Reflect.ownKeys(globalThis).map(String), process.eventNames().map((name) => [String(name), process.listenerCount(name)]), process.env])`;
  const before = program(
    'before.mjs',
    `console.log(); export const now = () => ${state}; export const before = now();`,
  );
  const code = `import { before, now } from './${before}';\n${codeOf('docs/library.md')}\nconsole.log(before, '\\0', now());`;
  const printed = await node(program('manual.mjs', code));
  const [was, is] = printed
    .trim()
    .split('\n')
    .at(-1)
    .split('\0')
    .map((json) => JSON.parse(json));
  expect(is).toEqual(was);
  expect(printed).toMatch(/^test (edge|unproven|suspect) \d/m);
});

test('it exports only the public names, also to require, and importing it loads none of the engine', async () => {
  const names = ['HoldoutError', 'backtest', 'createSession', 'loadBars', 'loadModel', 'study', 'train'];
  const lone = join(folder, 'lone', 'node_modules', 'holdout');
  for (const file of ['package.json', 'dist/engine/index.js']) cpSync(file, join(lone, file));
  cpSync('dist/engine/assets', join(lone, 'dist/engine/assets'), {
    recursive: true,
    filter: (path) => /(assets|error\d*\.js)$/.test(path),
  });
  writeFileSync(join(folder, 'lone', 'names.cjs'), "console.log(Object.keys(require('holdout')).join())");
  expect((await node(join(folder, 'lone', 'names.cjs'))).trim().split(',')).toEqual(names);
});

test('a worker thread, and a program that is given as text, train the same weights on threads of their own', async () => {
  const code = `import { loadBars, train } from 'holdout';
    const model = await train(await loadBars('bars.csv'), { preset: 'a3c', settings: { steps: 20000, threads: 2 } });
    console.log(model.weightsHash);`;
  const worker = program('worker.mjs', code);
  const host = program('host.mjs', `import { Worker } from 'node:worker_threads'; new Worker('./${worker}');`);
  const hash = await node(host);
  expect(hash).toMatch(/^[\da-f]{64}\s*$/);
  expect(await node('--input-type=module', '--eval', code)).toBe(hash);
});

test("a WebAssembly module that the program has run can still be instantiated after Holdout's flags are set", async () => {
  // (func $f (export "f") (param i32) (if (local.get 0) (then (call $f (i32.const 0)))))
  const bytes = '0061736d0100000001050160017f0003020100070501016600000a0d010b0020000440410010000b0b';
  const code = `import { loadBars } from 'holdout';
    const own = new WebAssembly.Module(Buffer.from('${bytes}', 'hex'));
    new WebAssembly.Instance(own).exports.f(1);
    const bars = await loadBars('bars.csv');
    new WebAssembly.Instance(own).exports.f(1);
    console.log(bars.length);`;
  expect(Number(await node(program('own-module.mjs', code)))).toBe(1500);
});

test('its types compile strictly with no other package, and catch mistakes', async () => {
  const typed = join(folder, 'typed');
  for (const file of ['package.json', 'dist/index.d.ts']) cpSync(file, join(typed, 'node_modules', 'holdout', file));
  const { status, stdout } = spawnSync(process.execPath, typeCheckOf(typed), { encoding: 'utf8' });
  expect([stdout, status]).toEqual(['', 0]);
});

const hasPython = process.platform !== 'win32' && spawnSync('python3', ['--version']).status === 0;

test.runIf(hasPython)("the manual's recipe for Python gets the library's result", async () => {
  const command = `#!/bin/sh\nexec "${process.execPath}" "${resolve('dist/engine/cli.js')}" "$@"\n`;
  writeFileSync(join(project, 'holdout'), command, { mode: 0o755 });
  const env = { ...process.env, HOLDOUT_WORKSPACE: workspace, PATH: project + delimiter + process.env.PATH };
  const recipe = program('recipe.py', codeOf('docs/library.md', 'python'));
  const { stdout } = await promisify(execFile)('python3', [recipe], { cwd: project, env });

  const { backtest, loadBars } = await import('../../../src');
  const bars = await loadBars(join(project, 'bars.csv'));
  const positions = bars.close.map((close, row) => Number(close > bars.close[row - 10]));
  const { verdict, metrics } = await backtest(bars, { positions, settings: { costs: { rate: 0.001 } } });
  expect(stdout.split(' ').slice(0, 2)).toEqual([verdict, String(metrics.netProfit)]);
});
