import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { formatTime } from '../../src/contract/time';
import { simulateMarket } from '../../src/market/simulated';
import { NATIVE_EXPECTED, temporaryWorkspace } from '../support/workspace';

const { cli, start, folder } = temporaryWorkspace();
const json = async (...args) => {
  const { stdout, stderr, status } = await cli(...args, '--json');
  expect(status, stderr).toBe(0);
  return JSON.parse(stdout);
};
const COSTS = ['--config', 'costs.json'];

beforeAll(async () => {
  const { time, open, high, low, close, volume } = simulateMarket('trend', 1, 5000).bars;
  const rows = Array.from(time, (at, bar) =>
    [formatTime(at), open[bar], high[bar], low[bar], close[bar], volume[bar]].join(),
  );
  writeFileSync(join(folder, 'bars.csv'), ['time,open,high,low,close,volume', ...rows].join('\n'));
  writeFileSync(join(folder, 'costs.json'), JSON.stringify({ costs: { perUnit: 3, rate: 0, slippage: 0.000001 } }));
  expect(await json('import', 'bars.csv', '--name', 'bars')).toMatchObject({
    bars: 5000,
    first: { time: '2020-01-01T00:00:00Z', open: 500_000 },
  });
});

test.each(['default', 'rrl'])(
  'train, backtest --model, and signals fed to backtest --positions agree for %s',
  async (preset) => {
    const trained = await json(
      'train',
      'bars',
      '--name',
      preset,
      '--preset',
      preset,
      ...COSTS,
      '--set',
      'steps=400000',
    );
    const { stdout } = await cli('signals', preset, 'bars');
    expect(stdout.split('\n')).toHaveLength(5002);
    writeFileSync(join(folder, 'signals.csv'), stdout);

    const { from, to } = trained.ranges.validation;
    const cut = ['backtest', 'bars', '--from', from, '--to', to];
    expect(trained.metrics.validation.trades).toBeGreaterThan(0);
    expect((await json(...cut, '--model', preset)).metrics).toEqual(trained.metrics.validation);
    expect((await json(...cut, '--positions', 'signals.csv', ...COSTS)).metrics).toEqual(trained.metrics.validation);
  },
);

test('a flag beats the config file, and the text names the ranges and the costs', async () => {
  const { stdout } = await cli(
    'train',
    'bars',
    '--name',
    'text',
    '--set',
    'costs.perUnit=2',
    ...COSTS,
    '--set',
    'steps=1000',
  );
  expect(stdout).toMatch(/Train \(in sample\) +Validation \(in sample\) +Test/);
  expect(stdout).toMatch(/fee 0% \+ 2 a unit, slippage 0.0001%/);
});

describe('a failure exits non-zero with one line that names the cause', () => {
  test.each([
    ['train bars', /required option '--name/],
    ['trian bars', /unknown command 'trian'/],
    ['train bars --name x --set steps', /KEY=VALUE/],
    ['train bars --name x --set fill=open', /fill must be one of next-open, close/],
    ['train bars --name x --config absent.json', /absent.json: no such file/],
    ['train bars --name x --config bars.csv', /not a JSON object/],
    ['backtest bars', /one of --model, --positions and --rule/],
    ['backtest bars --model absent', /no model called "absent"/],
    ['backtest bars --positions signals.csv --from 2031-01-01', /no bar between/],
    ['models import bars.csv', /not a Holdout model/],
  ])('%s', async (line, message) => {
    const { status, stdout, stderr } = await cli(...line.split(' '));
    expect([status, stdout]).toEqual([1, '']);
    expect(stderr.trimEnd().split('\n').at(-1)).toMatch(message);
    expect(stderr).not.toMatch(/\n\s+at /);
  });
});

// On Windows only a console can send it: `kill` ends a process at once.
test.skipIf(process.platform === 'win32')('Ctrl+C keeps the best weights so far', async () => {
  const { child, ended } = start(['train', 'bars', '--name', 'long', '--set', 'steps=1e9', '--json']);
  child.stderr.on('data', (chunk) => /s left/.test(chunk) && !child.killed && child.kill('SIGINT'));
  const { stdout, stderr } = await ended;
  expect(stderr).toMatch(/Training +\[[#-]+\] \d+%/);
  expect(JSON.parse(stdout).stopped).toBe(true);
  expect(existsSync(JSON.parse(stdout).file)).toBe(true);
});

describe('backend=tensorflow says what it runs on', () => {
  const brief = [
    'train',
    'bars',
    '--force',
    '--name',
    'tf',
    '--json',
    '--set',
    'backend=tensorflow',
    '--set',
    'steps=200',
    '--set',
    'rollout=10',
  ];
  test('without the native library', async () => {
    const { stdout, stderr } = await start(brief, { HOLDOUT_TENSORFLOW: 'js' }).ended;
    expect(JSON.parse(stdout).backend).toBe('TensorFlow.js, without the native library');
    expect(stderr).not.toMatch(/warning|hi,/i);
  });
  test.runIf(NATIVE_EXPECTED)('with it', async () => {
    const { stdout, stderr } = await start(brief).ended;
    expect(JSON.parse(stdout).backend).toMatch(/^TensorFlow 2\.[\d.]+, native$/);
    expect(stderr).not.toMatch(/warning|tensorflow/i);
  });
});
