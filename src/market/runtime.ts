// WebAssembly and threads. V8's flags hold for the whole process, and code that was compiled under one setting may crash in an
// instance that is made under another. So they are set once, before our first module or thread.
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { rename, writeFile } from 'node:fs/promises';
import module, { createRequire } from 'node:module';
import { join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { getEnvironmentData, setEnvironmentData, Worker } from 'node:worker_threads';
import { tuningFor, type V8Tuning } from './v8-flags';

/** Threads inherit it. */
const TUNING = 'holdout.v8-tuning';

/** Asking takes a process, so the answer is kept with the compiled code, which Node files by runtime and processor. */
function v8Help(): string {
  const folder = (module as { getCompileCacheDir?(): string | undefined }).getCompileCacheDir?.();
  const file = folder && join(folder, 'v8-options.txt');
  // A power cut may have left it empty.
  const kept = file && existsSync(file) && readFileSync(file, 'utf8');
  if (kept) return kept;
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: '1', NODE_OPTIONS: '' };
  const help = execFileSync(process.execPath, ['--v8-options'], { env, encoding: 'utf8', windowsHide: true });
  if (file) {
    const draft = `${file}.${process.pid}`;
    // A failure only means asking again.
    writeFile(draft, help)
      .then(() => rename(draft, file))
      .catch(() => {});
  }
  return help;
}

/** Call it also before loading a library that compiles a module of its own. */
export function setFlags(): V8Tuning {
  let tuning = getEnvironmentData(TUNING) as V8Tuning | undefined;
  if (tuning) return tuning;
  tuning = tuningFor(v8Help(), Number.parseInt(process.versions.v8));
  setEnvironmentData(TUNING, tuning);
  for (const flag of tuning.flags) setFlagsFromString(flag);
  return tuning;
}

/** This flag alone may change later, since it bears only on how the next functions are compiled. */
export function stopWidening(): void {
  const { widening } = setFlags();
  if (widening) setFlagsFromString(`--no-${widening}`);
}

/** Electron has addresses for 124 WebAssembly memories in a process. A thread that finds none left is ended. */
export const HAS_FEW_MEMORIES = 'electron' in process.versions;
/** Each holds up to four memories. */
export const MOST_RUNS_AT_ONCE = HAS_FEW_MEMORIES ? 25 : Infinity;

let collector: (() => void) | undefined;

export function collectGarbage(): void {
  setFlagsFromString('--expose-gc');
  (collector ??= runInNewContext('gc') as () => void)();
}

const built = (file: string): string => createRequire(import.meta.url).resolve(`#dist/${file}`);

const modules = new Map<string, WebAssembly.Module>();

export function wasmModule(name: 'kernels' | 'half-tiles' | 'windows' | 'scanner'): WebAssembly.Module {
  setFlags();
  const compiled = modules.get(name) ?? new WebAssembly.Module(readFileSync(built(`${name}.wasm`)));
  modules.set(name, compiled);
  return compiled;
}

/** @param bundle the name of its entry point in the built engine */
export function startThread(bundle: string, workerData: unknown): Worker {
  setFlags();
  // The flags of a program that imports the library are for its own code, and one such as --input-type would fail ours.
  return new Worker(built(`engine/${bundle}.js`), { workerData, execArgv: [] });
}
