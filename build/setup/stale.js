import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { root } from './shell.js';

/** A folder's own time counts too, since it moves when a file is deleted. @param {string} path @returns {number} */
function lastChange(path) {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) return 0;
  const inside = stats.isDirectory() ? readdirSync(path).map((name) => lastChange(join(path, name))) : [];
  return Math.max(stats.mtimeMs, ...inside);
}

/** @param {string} output @param {string[]} sources paths from the project's root */
export function isStale(output, sources) {
  const built = join(root, output);
  return !existsSync(built) || sources.some((source) => lastChange(join(root, source)) > statSync(built).mtimeMs);
}
