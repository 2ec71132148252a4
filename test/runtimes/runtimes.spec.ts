// The kernels and V8's flags on each runtime that can be had: Node from conda-forge, and the Chromium on the PATH.
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@playwright/test';
import { build } from 'vite';
import { cache } from '../../build/setup/shell.js';
import { tuningFor } from '../../src/market/v8-flags';

const FLAG_ERROR = /unrecognized flag|illegal value|bad option|contradictory/i;
const hasAvx2 = readFileSync('/proc/cpuinfo', 'utf8').includes(' avx2');

function nodeOf(major: number): string {
  const prefix = join(cache, `node-${major}`);
  if (!existsSync(prefix)) {
    execFileSync('micromamba', ['create', '-y', '-q', '-p', prefix, '-c', 'conda-forge', `nodejs=${major}`]);
  }
  return join(prefix, 'bin', 'node');
}

for (const major of [20, 22, 24, 26]) {
  test(`Node ${major} imports and trains, to the same weights at either width, with no flag refused`, () => {
    const folder = test.info().outputPath();
    const holdout = (bits: string, ...words: string[]) => {
      const line = ['dist/engine/cli.js', ...words, '--workspace', join(folder, 'workspace'), '--json'];
      const env = { ...process.env, XDG_CONFIG_HOME: folder, HOLDOUT_VECTOR_BITS: bits };
      const { status, stdout, stderr } = spawnSync(nodeOf(major), line, { env, encoding: 'utf8' });
      expect(stderr).not.toMatch(FLAG_ERROR);
      expect(status, stderr).toBe(0);
      return JSON.parse(stdout);
    };
    holdout('', 'import', 'dist/samples/sp500-2000.csv', '--name', 'bars');
    const train = ['train', 'bars', '--name', 'model', '--force', '--preset', 'a3c', '--feature', 'zscore(close, 20)'];
    const [widest, narrow] = ['', '128'].map((bits) =>
      holdout(bits, ...train, '--set', 'steps=40000', '--set', 'dropout=0.5'),
    );

    expect(widest.backend).toBe(`WebAssembly SIMD, ${hasAvx2 && major >= 24 ? 256 : 128}-bit`);
    expect(narrow.backend).toBe('WebAssembly SIMD, 128-bit');
    expect(narrow.weightsHash).toBe(widest.weightsHash);
  });
}

test("Chromium's V8 takes the flags that are chosen from its list, and compiles the kernels right", async () => {
  const page = test.info().outputPath('page.html');
  const visit = (flags: string[]) => {
    const offline = [
      '--disable-background-networking',
      '--disable-component-update',
      '--disable-sync',
      '--no-first-run',
    ];
    const line = ['--headless', '--disable-gpu', ...offline, `--user-data-dir=${page}.profile`, '--dump-dom'];
    if (process.getuid() === 0) line.push('--no-sandbox');
    // Asked for its flags, it prints them and never exits.
    const limits = { encoding: 'utf8', timeout: 20_000, maxBuffer: 2 ** 26 };
    const { stdout, stderr } = spawnSync('chromium', [...line, `--js-flags=${flags.join(' ')}`, page], limits);
    return stdout + stderr;
  };
  const lib = { entry: 'src/nn/kernel-check.ts', name: 'check', formats: ['iife'] };
  const [{ output }] = await build({ configFile: false, logLevel: 'error', build: { lib, write: false } });
  const builds = JSON.stringify(['kernels', 'half-tiles'].map((name) => [...readFileSync(`dist/${name}.wasm`)]));
  const wrong = `${builds}.map((bytes) => check.wrongKernels(new WebAssembly.Module(Uint8Array.from(bytes))))`;
  writeFileSync(page, `<script>${output[0].code}; document.title = JSON.stringify(${wrong})</script>`);

  expect(visit(['--no-such-flag'])).toMatch(FLAG_ERROR);
  const { flags, widening } = tuningFor(visit(['--help']), Infinity);
  expect(widening !== null).toBe(hasAvx2);
  const printed = visit(flags);
  expect(printed).not.toMatch(FLAG_ERROR);
  expect(printed).toContain('<title>[[],[]]</title>');
});
