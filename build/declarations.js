// The library's types, as one file that imports nothing.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import typescript from 'typescript';
import { fail, root } from './setup/shell.js';

const PUBLIC = ['src/library/types.ts', 'src/library/error.ts', 'src/index.ts'];

/** Without its imports and re-exports, whose names the other files declare. @param {string} fileName */
function declarationsOf(fileName) {
  const source = readFileSync(join(root, fileName), 'utf8');
  const { outputText, diagnostics = [] } = typescript.transpileDeclaration(source, { fileName });
  for (const { messageText } of diagnostics)
    fail(`${fileName}: ${typescript.flattenDiagnosticMessageText(messageText, '\n')}`);
  return typescript
    .createSourceFile(fileName, outputText, typescript.ScriptTarget.Latest, true)
    .statements.filter((one) => !typescript.isImportDeclaration(one) && !typescript.isExportDeclaration(one))
    .map((one) => `${one.getFullText().trim()}\n`);
}

/** @param {string} path */
export const writeDeclarations = (path) => writeFileSync(path, PUBLIC.flatMap(declarationsOf).join('\n'));
