import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { buildProgram } from '../../src/cli/commands';

test('each example in the manual names a command and flags that exist', () => {
  const program = buildProgram(async () => {});
  const pages = ['README.md', ...readdirSync('docs').map((name) => `docs/${name}`)].filter((path) =>
    path.endsWith('.md'),
  );
  const examples = pages.flatMap((path) => readFileSync(path, 'utf8').match(/^holdout [a-z][^#|>\n]*/gm) ?? []);
  expect(examples.length).toBeGreaterThan(30);
  const wrong = examples.filter((example) => {
    const words = example.split(/\s+/).slice(1);
    let command = program;
    while (command?.commands.length) {
      const word = words.shift();
      command = command.commands.find((child) => child.name() === word);
    }
    const flags = [...program.options, ...(command?.options ?? [])].map(({ long }) => long);
    return !command || words.some((word) => word.startsWith('--') && !flags.includes(word));
  });
  expect(wrong).toEqual([]);
});
