// The manual's examples of the library, as programs of a project that has the package installed.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { barsCsv } from '../e2e/bars';

const root = join(import.meta.dirname, '..', '..');

/** A page's blocks of one language, as one text. */
export function codeOf(page: string, language = 'ts'): string {
  const blocks = readFileSync(join(root, page), 'utf8').matchAll(
    new RegExp(`^\`\`\`${language}\\s(.*?)^\`\`\``, 'gms'),
  );
  return Array.from(blocks, ([, code]) => code).join('\n');
}

/** Returns the program's path. Its bars rise and fall in a wave, so an agent that learned makes a profit. */
export function writeExample(project: string, page: string): string {
  writeFileSync(join(project, 'bars.csv'), barsCsv(1500));
  writeFileSync(join(project, 'example.mjs'), codeOf(page));
  return join(project, 'example.mjs');
}

const MISTAKES = `
// @ts-expect-error
await backtest(bars, { model, rule: '1' });
// @ts-expect-error
await train(bars, { costs: { rate: 0.001 } });
// @ts-expect-error
result.metrics.sharpe.toFixed();
// @ts-expect-error
walked.verdict === 'profit';
`;

/** Node's arguments to compile the examples strictly, with no other package's types. */
export function typeCheckOf(project: string): string[] {
  writeFileSync(join(project, 'readme.mts'), codeOf('README.md'));
  writeFileSync(join(project, 'manual.mts'), codeOf('docs/library.md') + MISTAKES);
  const compilerOptions = { strict: true, module: 'nodenext', target: 'es2022', types: [], skipDefaultLibCheck: true };
  writeFileSync(
    join(project, 'tsconfig.json'),
    JSON.stringify({ compilerOptions, files: ['readme.mts', 'manual.mts'] }),
  );
  return [join(root, 'node_modules', 'typescript', 'bin', 'tsc'), '--noEmit', '-p', project];
}
