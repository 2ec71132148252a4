// Writes dist/licences.txt from what the bundler really took and the packages that ship beside the bundles.
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readJson, root } from './setup/shell.js';

/** Vite lists each bundle's packages in a file of this name. */
export const BUNDLED_LIST = 'licences.json';
const BUNDLES = ['engine', 'electron', 'preload', 'renderer'];

/** The kernels are compiled with its standard library. */
const COMPILED_IN = ['node_modules/assemblyscript'];

const NOTICES = `Holdout includes the work of others, on the terms below.

TradingView Lightweight Charts™
Copyright (с) 2025 TradingView, Inc. https://www.tradingview.com/

The S&P 500 sample comes from vega-datasets (https://github.com/vega/vega-datasets), which has it from Yahoo Finance.

The desktop app runs on Electron. Its licence, and those of Chromium and Node.js, are in LICENSE.electron.txt and
LICENSES.chromium.html, which are installed with the app.`;

/** @typedef {{ name: string, version: string, identifier?: string, text?: string }} Licence */

/** @param {string} folder a package's, from the project's root @returns {Licence} */
function licenceOf(folder) {
  const { name, version, license } = readJson(folder, 'package.json');
  const files = readdirSync(join(root, folder)).filter((file) => /^(licen[cs]e|copying|notice)/i.test(file));
  const text = files.map((file) => readFileSync(join(root, folder, file), 'utf8').trim()).join('\n\n');
  return { name, version, identifier: license, text };
}

/** @param {Licence} licence */
function section({ name, version, identifier, text }) {
  const title = `${name} ${version}${identifier ? ` (${identifier})` : ''}`;
  const standard =
    'The package holds no licence file. Its licence is the standard one named above: see https://spdx.org/licenses/';
  return `${title}\n${'-'.repeat(title.length)}\n${text || standard}`;
}

const present = (/** @type {string} */ path) => existsSync(join(root, path));

/** @param {string[]} shipped the folders of the packages that are loaded from node_modules */
export function licenceText(shipped) {
  const bundled = BUNDLES.map((bundle) => join('dist', bundle, BUNDLED_LIST))
    .filter(present)
    .flatMap((list) => readJson(list));
  const licences = [...bundled, ...[...shipped, ...COMPILED_IN].map(licenceOf)];
  const sections = [...new Set(licences.map(section))].sort();
  return `${[section(licenceOf('.')), NOTICES, ...sections].join('\n\n\n')}\n`;
}

export function writeLicences() {
  const installed = Object.entries(readJson('package-lock.json').packages)
    .filter(([folder, { dev }]) => folder && !dev && present(join(folder, 'package.json')))
    .map(([folder]) => folder);
  writeFileSync(join(root, 'dist', 'licences.txt'), licenceText(installed));
}
