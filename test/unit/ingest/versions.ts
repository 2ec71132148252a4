// A dataset named "d", gone before each test, and the ways to change it.
import { readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach } from 'vitest';
import { readBars } from '../../../src/workspace/bar-files';
import { datasetForModel, readDataset } from '../../../src/workspace/datasets';
import { loadMarket } from '../../../src/workspace/markets';
import { context, DAY_MS, HOUR_MS, plain, type Row, run, walk, write } from './support';

export const { workspace } = context;
export const records = join(workspace, 'datasets');
export const record = join(records, 'd.json');
beforeEach(() => rmSync(records, { recursive: true, force: true }));

export const add = (content: string[], options = {}) =>
  run('importDataset', { name: 'd', files: [write(content)], ...options });
export const append = (content: string[], options = {}) => add(content, { append: true, ...options });
export const replace = (content: string[], options = {}) => add(content, { force: true, ...options });
export const edit = (change) => run('editDataset', { dataset: 'd', ...change });
export const undo = () => run('undoDataset', { dataset: 'd' });
export const market = async (name = 'd') => loadMarket(workspace, await readDataset(workspace, name));
export const stored = async (name = 'd') => plain((await market(name)).bars);
export const opened = async (version) => plain(await readBars(workspace, await datasetForModel(workspace, version)));
export const barFiles = () => readdirSync(join(records, 'bars'));
export const bytesStored = () => barFiles().reduce((sum, file) => sum + statSync(join(records, 'bars', file)).size, 0);
export const priced = (rows: Row[], change: (price: number, index: number) => number) =>
  rows.map((row, index) => ({ ...row, ohlcv: [...row.ohlcv.slice(0, 4).map((p) => change(p, index)), row.volume] }));

export const days = walk(400, DAY_MS);
export const hours = walk(1000, HOUR_MS);
export const withSplit = priced(days, (price, index) => price * (index < 150 ? 4 : 1));
