// Each of the other packages that "npm run package" made: it is unpacked as a user would, and then used.
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { apartIn, InstalledApp } from './installed-app';
import { expect, released, run, test } from './tools';

/** Each returns the paths of the app and of the command. */
const UNPACK = {
  async '.tar.gz'(file: string, to: string) {
    await run(['tar', '-xf', file, '-C', to, '--strip-components=1']);
    return [join(to, 'holdout-desktop'), join(to, 'bin', 'holdout')];
  },
  async '.AppImage'(file: string, to: string) {
    await run([file, '--appimage-extract'], { cwd: to });
    return [join(to, 'squashfs-root', 'AppRun'), join(to, 'squashfs-root', 'bin', 'holdout')];
  },
  async '.dmg'(file: string, to: string) {
    await run(['hdiutil', 'attach', file, '-nobrowse', '-mountpoint', join(to, 'disk')]);
    await run(['ditto', join(to, 'disk', 'Holdout.app'), join(to, 'Holdout.app')]);
    await run(['hdiutil', 'detach', join(to, 'disk')]);
    return ['MacOS/Holdout', 'Resources/holdout'].map((path) => join(to, 'Holdout.app', 'Contents', path));
  },
  async '.exe'(file: string, to: string) {
    await run([file, '/S', `/D=${to}`]);
    return [join(to, 'Holdout.exe'), join(to, 'bin', 'holdout.cmd')];
  },
};

for (const [ending, unpack] of Object.entries(UNPACK)) {
  test(`the ${ending} reaches a trade, and its command sees the model`, async ({ folder }) => {
    test.skip(!released(ending), 'None was made.');
    mkdirSync(join(folder, 'app'));
    const [executable, command] = await unpack(released(ending), join(folder, 'app'));
    const sandbox = process.getuid?.() === 0 ? ['--no-sandbox'] : [];
    const app = new InstalledApp(folder, [executable, ...sandbox, ...apartIn(folder)]);
    try {
      await app.launch();
      await app.reachATrade();
    } finally {
      await app.quit();
    }
    const { stdout } = await run([command, 'models', 'list', '--json', '--workspace', app.workspace], { cwd: folder });
    expect(JSON.parse(stdout).models).toMatchObject([{ name: 'first' }]);
  });
}
