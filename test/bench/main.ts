// Runs the benchmarks named on the command line, or all of them. Each file beside this one with a `run` is a benchmark.
import { mkdtempSync, rmSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { table } from '../../src/cli/table';

const files = import.meta.glob(['./*.ts', '!./main.ts', '!./tools.ts']);
const benchmarks = new Map(Object.entries(files).map(([file, load]) => [basename(file, '.ts'), load]));
const wanted = process.argv.length > 2 ? process.argv.slice(2) : [...benchmarks.keys()];

console.log(`${cpus().length} x ${cpus()[0].model}, Electron ${process.versions.electron}`);
for (const name of wanted) {
  if (!benchmarks.has(name))
    throw new Error(`There is no benchmark "${name}". Try ${[...benchmarks.keys()].join(', ')}.`);
  const folder = mkdtempSync(join(tmpdir(), 'holdout-bench-'));
  try {
    // `run` is given a scratch folder, and returns rows of text with their headings first.
    const { run } = await benchmarks.get(name)();
    console.log(`\n${name}\n${table(await run(folder))}`);
  } finally {
    rmSync(folder, { recursive: true });
  }
}
