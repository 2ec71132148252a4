// The command line and the library as npm installs it, on the system's Node. Each way starts from what is committed.
import { existsSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { typeCheckOf, writeExample } from '../support/library';
import { expect, expectDemoToLearn, root, run, test } from './tools';

async function expectInstalled(folder: string, modules: string, command: string[]) {
  rmSync(join(folder, 'clone'), { recursive: true });
  const files = readdirSync(join(modules, 'holdout'), { recursive: true }).filter(
    (file) => !/^node_modules/.test(file),
  );
  expect(files).toContain(join('dist', 'licences.txt'));
  expect(files.filter((file) => /\.(ts|map)$|^(src|test|build)|electron|renderer/.test(file))).toEqual([
    join('dist', 'index.d.ts'),
  ]);
  expect(
    [modules, join(modules, 'holdout', 'node_modules')].filter((path) => existsSync(join(path, 'electron'))),
  ).toEqual([]);

  const holdout = (...args: string[]) => run([...command, ...args, '--workspace', 'workspace'], { cwd: folder });
  await expectDemoToLearn(holdout);
  const [{ dataset }] = JSON.parse((await holdout('models', 'list', '--json')).stdout).models;
  const settings = ['--set', 'backend=tensorflow', '--set', 'steps=1000', '--set', 'split=1000,200,200'];
  const { stdout } = await holdout('train', dataset.name, '--name', 'checked', ...settings, '--json');
  expect(JSON.parse(stdout).backend).toContain('TensorFlow');

  // Node looks for a package in the node_modules beside a program, which a global install has too.
  const project = dirname(modules);
  const printed = await run([process.execPath, writeExample(project, 'README.md')], { cwd: project, timeout: 300_000 });
  expect(printed.stderr).toBe('');
  expect(parseFloat(printed.stdout)).toBeGreaterThan(0);
  await run([process.execPath, ...typeCheckOf(project)], { cwd: project });
}

async function expectGlobalInstall(folder: string, ...source: string[]) {
  const global = ['--global', '--prefix', join(folder, 'global')];
  await run(['npm', 'install', ...global, ...source], { cwd: folder });
  const modules = (await run(['npm', 'root', ...global])).stdout.trim();
  await expectInstalled(folder, modules, [
    join(folder, 'global', process.platform === 'win32' ? 'holdout.cmd' : 'bin/holdout'),
  ]);
}

const cloneUrl = (folder: string) => `git+${pathToFileURL(join(folder, 'clone'))}`;

test.beforeEach(({ folder }) => run(['git', 'clone', '--quiet', root, join(folder, 'clone')]));

test('from npm pack, installed globally', async ({ folder }) => {
  await run(['npm', 'pack', '--pack-destination', folder], { cwd: join(folder, 'clone') });
  const tarball = readdirSync(folder).find((name) => name.endsWith('.tgz'));
  await expectGlobalInstall(folder, `./${tarball}`);
});

test('from a git URL, installed in a project', async ({ folder }) => {
  writeFileSync(join(folder, 'package.json'), '{}');
  await run(['npm', 'install', cloneUrl(folder)], { cwd: folder });
  await expectInstalled(folder, join(folder, 'node_modules'), ['npm', 'exec', '--no', '--', 'holdout']);
});

test('from a git URL, installed globally, by the flag that a plain attempt names', async ({ folder }) => {
  await expect(expectGlobalInstall(folder, cloneUrl(folder))).rejects.toThrow('npm install --global --install-links');
  await expectGlobalInstall(folder, '--install-links', cloneUrl(folder));
});
