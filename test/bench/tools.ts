import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { perform } from '../../src/operations/perform';
import { saveDataset } from '../../src/workspace/datasets';
import { loadMarket } from '../../src/workspace/markets';
import { instrument } from '../support/markets';

const ENVIRONMENTS = {
  numeric: ['python=3.13', 'jax', 'jaxlib=*=cpu*', 'vectorbt', 'pandas', 'polars', 'pyarrow'],
  indicators: ['python=3.12', 'pandas', 'ta-lib'],
  sb3: ['stable-baselines3', 'pytorch-cpu'],
};

/** A child starts with its parent's size as its peak memory, so a small shell stands between them. */
const afresh = (...line: string[]): [string, string[]] => ['sh', ['-c', '"$@"; exit', 'sh', ...line]];

/**
 * Runs a script of peers/ and returns the JSON that it prints, with its peak memory as `megabytes`.
 * Its Python comes from conda-forge, by micromamba.
 */
export function peer(
  script: string,
  args: unknown[],
  { environment = 'numeric', oneCore = false, variables = {} } = {},
) {
  const prefix = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'holdout-peers', environment);
  const python = join(prefix, 'bin', 'python');
  if (!existsSync(python)) {
    const create = ['create', '-y', '-q', '-p', prefix, '-c', 'conda-forge', ...ENVIRONMENTS[environment]];
    execFileSync('micromamba', create, { stdio: 'inherit' });
  }
  const line = [
    ...(oneCore ? ['taskset', '-c', '0'] : []),
    python,
    ...['measured.py', script].map((file) => join('test/bench/peers', file)),
    ...args.map(String),
  ];
  // These would hold a current numpy to an old processor's kernels.
  const env = { ...process.env, OPENBLAS_CORETYPE: undefined, OPENBLAS_L2_SIZE: undefined, ...variables };
  const lines = execFileSync(...afresh(...line), { encoding: 'utf8', env })
    .trim()
    .split('\n');
  return Object.assign({}, ...lines.map((line) => JSON.parse(line)));
}

const REPORT_MEMORY = 'data:text/javascript,process.on("exit",()=>console.error(process.resourceUsage().maxRSS))';

/** Runs a command of the built CLI in a process of its own. It gives what was printed, the time and the peak memory. */
export function command(workspace: string, ...args: string[]) {
  const started = performance.now();
  const { status, stdout, stderr } = spawnSync(
    ...afresh(process.execPath, '--import', REPORT_MEMORY, 'dist/engine/cli.js', ...args, '--workspace', workspace),
    { maxBuffer: 2 ** 30, env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' } },
  );
  const seconds = (performance.now() - started) / 1000;
  if (status !== 0) throw new Error(`holdout ${args.join(' ')} failed: ${stderr}`);
  return { stdout, seconds, megabytes: Number(String(stderr).trim().split('\n').at(-1)) / 1024 };
}

/** The same, with the command's JSON as `output`. */
export function holdout(workspace: string, ...args: string[]) {
  const { stdout, ...measures } = command(workspace, ...args, '--json');
  return { output: JSON.parse(String(stdout)), ...measures };
}

export const contextOf = (workspace: string, threads = 1) => ({
  workspace,
  threads,
  report() {},
  signal: new AbortController().signal,
});

export const saveBars = (workspace: string, name: string, bars) =>
  saveDataset(workspace, bars, { name, interval: 60e6, instrument, source: 'benchmark', simulated: true });

export const settings = (values: object) =>
  Object.entries(values).flatMap(([key, value]) => ['--set', `${key}=${value}`]);

export async function secondsOf(work: () => unknown) {
  const started = performance.now();
  await work();
  return (performance.now() - started) / 1000;
}

/** The least of three runs, after one to warm up, in seconds: the peers are timed the same way. */
export async function bestSeconds(work: () => unknown) {
  const taken = [];
  for (let run = 0; run < 4; run++) taken.push(await secondsOf(work));
  return Math.min(...taken.slice(1));
}

/**
 * The same in processor time, of every thread. It holds on a busy machine. That time includes V8's compiler, which a peer's
 * leaves out, and a run of a few milliseconds is not yet compiled when it ends. So it warms up with ten runs.
 */
export function bestProcessorSeconds(work: () => unknown) {
  const taken = Array.from({ length: 13 }, () => {
    const before = process.cpuUsage();
    work();
    const { user, system } = process.cpuUsage(before);
    return (user + system) / 1e6;
  });
  return Math.min(...taken.slice(-3));
}

/** The time of some work in the window, and the peak of all the app's processes together, sampled as it goes. */
export async function measureWindow({ electron }, work: () => unknown) {
  const watch = await electron.evaluateHandle(({ app }) => {
    const watch = { peak: 0, timer: null, look: () => {} };
    watch.look = () => {
      const sizes = app.getAppMetrics().map(({ memory }) => memory.workingSetSize);
      watch.peak = Math.max(
        watch.peak,
        sizes.reduce((sum, size) => sum + size),
      );
    };
    watch.timer = setInterval(watch.look, 200);
    return watch;
  });
  const seconds = await secondsOf(work);
  const peak = await watch.evaluate((watch) => (clearInterval(watch.timer), watch.look(), watch.peak));
  return { seconds, megabytes: peak / 1024 };
}

/** The peak so far. Each benchmark has a process of its own, and takes its inputs from small to large. */
export const ownMegabytes = () => process.resourceUsage().maxRSS / 1024;

export const whole = (value: number) => Math.round(value).toLocaleString('en-US');
export const times = (ratio: number) => `${ratio.toFixed(2)}x`;
export const inSeconds = (value: number) => `${value.toFixed(value < 0.1 ? 3 : 2)} s`;
export const inMegabytes = (value: number) => `${whole(value)} MB`;

/** Whatever is not one instrument's bars is passed over. */
export async function realMarkets(folder: string, workspace: string) {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const found = [];
  for (const [index, { parentPath, name }] of files.entries()) {
    const request = { files: [join(parentPath, name)], name: `real-${index}` };
    const dataset = await perform('importDataset', request, contextOf(workspace)).catch(() => null);
    if (dataset?.interval) found.push({ dataset, market: await loadMarket(workspace, dataset) });
  }
  return found;
}
