// The ESLint rule that keeps imports running one way, as the architecture page describes.
import { existsSync, readFileSync, statSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { dirname, relative, resolve, sep } from 'node:path';
import typescript from 'typescript';
import { root } from './setup/shell.js';

const AGENTS = ['market', 'features', 'trading', 'nn', 'export'];
const SIMULATION = [...AGENTS, 'agents', 'registry', 'workspace', 'ingest'];
const TRAINING = [...SIMULATION, 'simulation'];

/** What each layer may import, besides itself, the contract and the presentation. @type {Record<string, string[]>} */
const MAY_IMPORT = {
  contract: [],
  presentation: [],
  market: [],
  features: ['market'],
  trading: ['market'],
  nn: ['market'],
  workspace: ['market', 'features'],
  ingest: ['market', 'workspace'],
  export: ['market', 'trading', 'nn'],
  agents: AGENTS,
  replications: [...AGENTS, 'agents'],
  registry: ['agents', 'replications'],
  simulation: SIMULATION,
  training: TRAINING,
  research: [...TRAINING, 'training'],
  operations: [...TRAINING, 'training', 'research', 'replications'],
  library: [...TRAINING, 'training', 'research', 'operations'],
  'index.ts': ['library'],
  cli: ['operations'],
  electron: ['operations'],
  renderer: ['assets'],
};
const WITHOUT_NODE = ['contract', 'presentation', 'renderer'];

/** @param {string} file */
const partsOf = (file) => relative(root, file).split(sep);

/** The registry stands above the agents that it lists. @param {string} file */
function layerOf(file) {
  const [top, second, third] = partsOf(file);
  return top !== 'src' ? top : second === 'agents' && third?.startsWith('registry') ? 'registry' : second;
}

/** @param {string} file */
function screenOf(file) {
  const [top, second, third] = partsOf(file);
  return top === 'renderer' && second === 'screens' ? third : null;
}

/** The importer's folders are numbered in order. What they share comes first, and what runs them last. @param {string} file */
function stageOf(file) {
  const folder = partsOf(file)[2];
  return layerOf(file) !== 'ingest' ? NaN : folder === 'shared' ? 0 : parseInt(folder) || Infinity;
}

/** @param {string} from @param {string} target */
function locate(from, target) {
  const path = resolve(dirname(from), target);
  return [`${path}.ts`, resolve(path, 'index.ts')].find(existsSync) ?? path;
}

/** @type {Map<string, { modified?: number, text: string, imports: string[] }>} */
const known = new Map();

/** @param {string} file */
function sourceOf(file) {
  const modified = statSync(file, { throwIfNoEntry: false })?.mtimeMs;
  let source = known.get(file);
  if (!source || source.modified !== modified) {
    const text = modified && /\.(ts|svelte)$/.test(file) ? readFileSync(file, 'utf8') : '';
    const names = typescript.preProcessFile(text).importedFiles.map(({ fileName }) => fileName);
    const imports = names.filter((name) => name.startsWith('.')).map((name) => locate(file, name));
    known.set(file, (source = { modified, text, imports }));
  }
  return source;
}

/**
 * A chain of imports from one file to another, those of types included.
 * @type {(from: string, to: string, seen?: Set<string>) => string[] | null}
 */
function chain(from, to, seen = new Set()) {
  if (from === to) return [to];
  if (seen.has(from)) return null;
  seen.add(from);
  for (const next of sourceOf(from).imports) {
    const rest = chain(next, to, seen);
    if (rest) return [from, ...rest];
  }
  return null;
}

/** Why this file may not import that module, or null if it may. @param {string} file @param {string} target */
function objection(file, target) {
  const layer = layerOf(file);
  if (['test', 'build', 'eslint.config.js'].includes(layer)) return null;
  if (!Object.hasOwn(MAY_IMPORT, layer)) return `${layer} is not a known layer`;
  if (/^electron(\/|$)/.test(target) && layer !== 'electron') return `${layer} may not import Electron`;
  if (isBuiltin(target) && WITHOUT_NODE.includes(layer)) return `${layer} may not import from Node`;
  if (!target.startsWith('.')) return null;

  const imported = locate(file, target);
  const common = layer === 'contract' ? [] : ['contract', 'presentation'];
  const allowed = [...new Set([layer, ...common, 'package.json', ...MAY_IMPORT[layer]])];
  if (!allowed.includes(layerOf(imported)))
    return `${layer} may import only ${allowed.join(', ')}; not ${layerOf(imported)}`;
  if (stageOf(imported) > stageOf(file)) return 'a stage of the importer may import only earlier ones';
  if (screenOf(imported) && screenOf(imported) !== screenOf(file) && partsOf(file)[1] !== 'shell')
    return screenOf(file) ? 'a screen may not import another screen' : 'only the shell may import a screen';
  if (/^export const handlers\b/m.test(sourceOf(imported).text) && partsOf(file).at(-1) !== 'perform.ts')
    return 'a handler may not import a handler';
  const circle = chain(imported, resolve(file));
  return circle && `this import makes a circle: ${circle.map((link) => partsOf(link).join('/')).join(' > ')}`;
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
