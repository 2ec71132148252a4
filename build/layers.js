// The ESLint rule that keeps each folder to the imports that the architecture page allows it.
import { isBuiltin } from 'node:module';
import { dirname, relative, resolve, sep } from 'node:path';
import { root } from './setup/shell.js';

const AGENTS = ['market', 'features', 'trading', 'nn'];
const RESEARCH = [...AGENTS, 'agents', 'workspace'];

/** What each layer may import, besides itself and the contract. @type {Record<string, string[]>} */
const MAY_IMPORT = {
  contract: [],
  market: [],
  features: ['market'],
  trading: ['market'],
  nn: [],
  agents: AGENTS,
  workspace: ['market'],
  research: RESEARCH,
  jobs: [...RESEARCH, 'research'],
  cli: ['jobs'],
  electron: ['jobs'],
  renderer: ['assets'],
};

/** @param {string} file */
function layerOf(file) {
  const [top, second] = relative(root, file).split(sep);
  return top === 'src' ? second : top;
}

/** Why this file may not import that module, or null if it may. @param {string} file @param {string} target */
function objection(file, target) {
  const layer = layerOf(file);
  if (['test', 'build', 'eslint.config.js'].includes(layer)) return null;
  if (!Object.hasOwn(MAY_IMPORT, layer)) return `${layer} is not a known layer`;

  if (target.startsWith('.')) {
    const allowed = [...new Set([layer, 'contract', 'package.json', ...MAY_IMPORT[layer]])];
    const imported = layerOf(resolve(dirname(file), target));
    return allowed.includes(imported) ? null : `${layer} may import only ${allowed.join(', ')}; not ${imported}`;
  }
  if (/^electron(\/|$)/.test(target) && layer !== 'electron') return `${layer} may not import Electron`;
  if (isBuiltin(target) && ['contract', 'renderer'].includes(layer)) return `${layer} may not import from Node`;
  return null;
}

/** @type {import('eslint').Rule.RuleModule} */
export const layers = {
  create(context) {
    /** @param {{ source?: import('estree').Expression | null }} statement */
    const check = ({ source }) => {
      if (source?.type !== 'Literal') return;
      const message = objection(context.filename, String(source.value));
      if (message) context.report({ node: source, message });
    };
    return {
      ImportDeclaration: check,
      ImportExpression: check,
      ExportAllDeclaration: check,
      ExportNamedDeclaration: check,
    };
  },
};
