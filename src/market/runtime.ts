// WebAssembly and threads. V8's flags hold for the whole process, and code that was compiled under one setting crashes in an
// instance that is made under another. So they are set once, before our first module or thread, and never by a thread.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { setFlagsFromString } from 'node:v8';
import { getEnvironmentData, setEnvironmentData, Worker } from 'node:worker_threads';

/** Threads inherit it. */
const FLAGS_ARE_SET = 'holdout.v8-flags';

/** Call it also before loading a library that compiles a module of its own. */
export function setFlags(): void {
  if (getEnvironmentData(FLAGS_ARE_SET)) return;
  setEnvironmentData(FLAGS_ARE_SET, true);
  // The baseline compiler's code is several times slower, and would run for the first moments of every job.
  setFlagsFromString('--no-liftoff');
  const version = Number.parseInt(process.versions.v8);
  // With that set this late, V8 14.6 crashes on inlining a call, direct or not, in any module that it compiles afterwards.
  if (version >= 13) setFlagsFromString('--no-wasm-inlining --no-wasm-inlining-call-indirect');
  if (version < 12) setFlagsFromString('--experimental-wasm-relaxed-simd');
  else if (process.arch === 'x64') setFlagsFromString('--experimental-wasm-revectorize');
}

const built = (file: string): string => createRequire(import.meta.url).resolve(`#dist/${file}`);

const modules = new Map<string, WebAssembly.Module>();

export function wasmModule(name: 'kernels' | 'windows' | 'scanner'): WebAssembly.Module {
  setFlags();
  const module = modules.get(name) ?? new WebAssembly.Module(readFileSync(built(`${name}.wasm`)));
  modules.set(name, module);
  return module;
}

/** @param bundle the name of its entry point in the built engine */
export function startThread(bundle: string, workerData: unknown): Worker {
  setFlags();
  return new Worker(built(`engine/${bundle}.js`), { workerData });
}
