// Installs the .deb on this machine, uses it as an ordinary user who cannot see the checkout, and removes it.
import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { listPackage } from '@electron/asar';
import { cache } from '../../build/setup/shell.js';
import { hasOfficialTensorFlow } from '../../build/setup/tensorflow.js';
import { InstalledApp } from './installed-app';
import { expect, expectDemoToLearn, released, root, run, test } from './tools';

test.skip(process.platform !== 'linux', 'A .deb is for Linux.');

const isRoot = process.getuid?.() === 0;
const AS_ROOT = isRoot ? [] : ['sudo', '-n'];
const NOBODY = 65534;
const [uid, gid] = isRoot ? [NOBODY, NOBODY] : [process.getuid?.(), process.getgid?.()];

/** Runs in a mount namespace of its own, where the checkout and set-up's downloads are empty folders. */
function asUser(home: string, ...commandLine: string[]) {
  const hide = 'for hidden in "$1" "$2"; do [ ! -d "$hidden" ] || mount -t tmpfs none "$hidden" || exit; done';
  return [
    ...[...AS_ROOT, 'unshare', '--mount', 'sh', '-c', `${hide}; shift 2; exec "$@"`, 'sh', root, cache],
    ...['setpriv', `--reuid=${uid}`, `--regid=${gid}`, '--clear-groups'],
    ...['env', '-i', '-C', home, `HOME=${home}`, 'PATH=/usr/bin:/bin', 'LANG=C.UTF-8', ...commandLine],
  ];
}

const apt = (...args: string[]) => run([...AS_ROOT, 'apt-get', '-y', '--no-install-recommends', ...args]);
let installedHere = false;

test.beforeAll(async () => {
  expect(existsSync('/opt/holdout'), 'Holdout is installed here already, and this test would remove it').toBe(false);
  installedHere = true;
  await apt('install', released('.deb'));
});

test.afterAll(async () => {
  if (!installedHere) return;
  await apt('purge', 'holdout');
  expect(['/opt/holdout', '/usr/bin/holdout'].filter(existsSync)).toEqual([]);
});

test.beforeEach(({ folder }) => chmodSync(folder, 0o777));

test('it has a launcher, an icon, a file type and licences, and nothing that it does not need', async () => {
  const launcher = readFileSync('/usr/share/applications/holdout.desktop', 'utf8');
  const entry = (key: string) => new RegExp(`^${key}=([^ ;\n]+)`, 'm').exec(launcher)[1];
  expect(existsSync(entry('Exec'))).toBe(true);
  expect(existsSync(`/usr/share/icons/hicolor/scalable/apps/${entry('Icon')}.svg`)).toBe(true);
  expect(readFileSync('/usr/share/mime/globs', 'utf8')).toContain(`${entry('MimeType')}:*.holdout`);

  const licences = readFileSync('/usr/share/doc/holdout/copyright', 'utf8');
  const credits = ['TradingView, Inc. https', 'SIL OPEN FONT', 'vega-datasets', '\nsvelte ', '\n@duckdb/node-api '];
  for (const credit of credits) expect(licences).toContain(credit);

  const files = (await run(['dpkg', '--listfiles', 'holdout'])).stdout.trim().split('\n');
  expect(files.filter((file) => !existsSync(file))).toEqual([]);
  const packed = listPackage('/opt/holdout/resources/app.asar', { isPack: false });
  expect(packed).toContain('/dist/kernels.wasm');
  const unwanted = /\.(ts|svelte|map|cc|h|exe|dll|dylib)$|\/(tests?|bench)\/|[_.]test\.js$|darwin|win32|default_app/;
  expect([...files, ...packed].filter((file) => unwanted.test(file))).toEqual([]);
});

test('the app goes from first launch to a trade on the chart, in its sandbox', async ({ folder }) => {
  const screen = ['xvfb-run', '--auto-servernum', '--server-args=-screen 0 1920x1200x24'];
  const app = new InstalledApp(folder, asUser(folder, ...screen, 'holdout-desktop', '--inspect=0'));
  try {
    await app.launch();
    expect(app.printed).not.toContain('Debugger listening');
    const { id } = (await app.processes()).find(({ type }) => type === 'renderer');
    const status = readFileSync(`/proc/${id}/status`, 'utf8');
    expect(status).toMatch(new RegExp(`^Uid:\t${uid}\t`, 'm'));
    expect(status, 'a filter on system calls').toMatch(/^Seccomp:\t2$/m);
    expect(status, 'a process namespace of its own').toMatch(/^NSpid:(\t\d+){2,}$/m);

    await app.reachATrade();
    await app.page.screenshot({ path: test.info().outputPath('installed.png') });
    await app.train('checked', '2,000', 'tensorflow');

    await test.step('a model file, opened as the launcher opens it, goes to the instance that is running', async () => {
      const file = join(folder, 'sent.holdout');
      await run(asUser(folder, 'holdout', 'models', 'export', 'first', file));
      await run(asUser(folder, 'holdout', 'models', 'delete', 'first'));
      await run(asUser(folder, ...screen, 'holdout-desktop', file), { timeout: 60_000 });
      await expect(app.page.getByRole('heading', { name: 'sent', level: 2 })).toBeVisible();
    });
    expect(app.errors).toEqual([]);
  } finally {
    await app.quit();
  }

  const { stdout } = await run(asUser(folder, 'holdout', 'models', 'list', '--json'));
  expect(JSON.parse(stdout).models.map(({ backend }) => backend)).toEqual([
    expect.stringContaining(hasOfficialTensorFlow() ? ', native' : 'TensorFlow.js, without the native library'),
    expect.stringMatching(/^WebAssembly SIMD, (128|256)-bit$/),
  ]);
});

test('the holdout command runs the demo with no display, and ignores NODE_OPTIONS', async ({ folder }) => {
  await expect(run(asUser(folder, 'cat', join(root, 'package.json')))).rejects.toThrow('cat: ');
  // Node would refuse to start with this.
  await expectDemoToLearn((...args) => run(asUser(folder, 'NODE_OPTIONS=--require=./absent.js', 'holdout', ...args)));
});
