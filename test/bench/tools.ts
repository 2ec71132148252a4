import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';

const ENVIRONMENTS = {
  numeric: ['python=3.13', 'jax', 'jaxlib=*=cpu*', 'vectorbt', 'pandas', 'polars', 'pyarrow'],
  sb3: ['stable-baselines3', 'pytorch-cpu'],
};

/** Runs a script of peers/ and returns the JSON that it prints. Its Python comes from conda-forge, by micromamba. */
export function peer(script: string, args: unknown[], { environment = 'numeric', oneCore = false } = {}) {
  const prefix = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'holdout-peers', environment);
  const python = join(prefix, 'bin', 'python');
  if (!existsSync(python)) {
    const create = ['create', '-y', '-q', '-p', prefix, '-c', 'conda-forge', ...ENVIRONMENTS[environment]];
    execFileSync('micromamba', create, { stdio: 'inherit' });
  }
  const [command, ...rest] = [
    ...(oneCore ? ['taskset', '-c', '0'] : []),
    python,
    join('test/bench/peers', script),
    ...args.map(String),
  ];
  // These would hold a current numpy to an old processor's kernels.
  const env = { ...process.env, OPENBLAS_CORETYPE: undefined, OPENBLAS_L2_SIZE: undefined };
  return JSON.parse(execFileSync(command, rest, { encoding: 'utf8', env }));
}

/** Runs a command of the built CLI in a process of its own, and returns its JSON and the seconds that it took in all. */
export function holdout(workspace: string, ...args: string[]) {
  const started = performance.now();
  const printed = execFileSync(process.execPath, ['dist/engine/cli.js', ...args, '--json', '--workspace', workspace], {
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'pipe'],
    maxBuffer: 2 ** 30,
  });
  return { output: JSON.parse(printed), seconds: (performance.now() - started) / 1000 };
}

export const settings = (values: object) =>
  Object.entries(values).flatMap(([key, value]) => ['--set', `${key}=${value}`]);

/** The least of three runs, after one to warm up, in seconds: the peers are timed the same way. */
export async function bestSeconds(work: () => unknown) {
  const seconds = [];
  for (let run = 0; run < 4; run++) {
    const started = performance.now();
    await work();
    seconds.push((performance.now() - started) / 1000);
  }
  return Math.min(...seconds.slice(1));
}

export const whole = (value: number) => Math.round(value).toLocaleString('en-US');
export const times = (ratio: number) => `${ratio.toFixed(2)}x`;
