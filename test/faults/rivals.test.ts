import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { barsCsv } from '../e2e/bars';
import { temporaryWorkspace } from '../support/workspace';
import { checkpointOf, ENDLESS, expectRefusal, flags, furnish } from './engine';

const home = temporaryWorkspace();
const { workspace, folder, run, cli, start } = home;
beforeAll(() => furnish(home));

test('a run that is under way cannot be replaced, resumed or discarded from elsewhere', async () => {
  const saved = checkpointOf(workspace, 'live');
  const { child, ended } = start(['train', 'bars', '--name', 'live', ...flags(ENDLESS)]);
  await saved;
  const rivals = [
    ['train', 'bars', '--name', 'live', '--force'],
    ['resume', 'live'],
    ['runs', 'discard', 'live'],
  ];
  await Promise.all(rivals.map((args) => expectRefusal(cli(...args), /"live" is training elsewhere/))).finally(() =>
    child.kill('SIGINT'),
  );
  await ended;
  expect((await run('listModels', {})).models[0]).toMatchObject({ name: 'live', stopped: true });
});

test('of three imports under one name, one is kept whole and two are told why not', async () => {
  const counts = [3000, 3001, 3002];
  const imports = counts.map((count) => {
    writeFileSync(join(folder, `${count}.csv`), barsCsv(count));
    return cli('import', `${count}.csv`, '--name', 'wanted');
  });
  const winner = (await Promise.all(imports)).findIndex(({ status }) => status === 0);
  for (const lost of imports.toSpliced(winner, 1)) await expectRefusal(lost, /already a dataset called "wanted"/);
  expect(await run('showDataset', { dataset: 'wanted' })).toMatchObject({ bars: counts[winner], versions: 1 });
});
