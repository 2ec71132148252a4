import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { csv, run } from './support';
import { records, add, append, replace, barFiles, days } from './versions';

describe("the user's own files", () => {
  const OWN = {
    'bars/mine.parquet': 'mine',
    [`bars/${'a'.repeat(64)}.parquet`]: 'named like a hash',
    'notes.json': '{"format":"csv","versions":["one"]}',
    'list.json': '[1]',
    'lines.json': '{"a":1}\n{"a":NaN}\n',
  };

  test('are not listed, deleted or written over, and hold up no clean-up', async () => {
    mkdirSync(join(records, 'bars'), { recursive: true });
    for (const [path, text] of Object.entries(OWN)) writeFileSync(join(records, path), text);
    await add(csv(days.slice(0, 300)));
    await append(csv(days.slice(300)));
    expect(await run('listDatasets', {})).toMatchObject({ datasets: [{ name: 'd' }], unreadable: [] });
    for (const name of ['notes', 'list', 'lines']) {
      await expect(replace(csv(days), { name })).rejects.toThrow(/will not write over it/);
      await expect(run('renameDataset', { dataset: 'd', name })).rejects.toThrow(/will not write over it/);
      await expect(run('deleteDataset', { dataset: name, force: true })).rejects.toThrow(/no dataset called/);
    }
    await run('deleteDataset', { dataset: 'd' });
    expect(barFiles()).toHaveLength(2);
    for (const [path, text] of Object.entries(OWN)) expect(readFileSync(join(records, path), 'utf8')).toBe(text);
  });

  test('names that another system would confuse or refuse are not taken', async () => {
    await add(csv(days), { name: 'Caf\u00e9' });
    await expect(replace(csv(days), { name: 'caf\u00e9' })).rejects.toThrow(/for the same name/);
    await expect(add(csv(days), { name: 'Cafe\u0301' })).rejects.toThrow(/already a dataset/);
    await expect(run('renameDataset', { dataset: 'Cafe\u0301', name: 'CON' })).rejects.toThrow(/device/);
    await run('renameDataset', { dataset: 'Cafe\u0301', name: 'CAF\u00c9' });
    expect(readdirSync(records).sort()).toEqual(['CAF\u00c9.json', 'bars']);
  });
});
