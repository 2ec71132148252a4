// A .deb of the unpacked app. It has no scripts: dpkg's own triggers register the launcher and the file type.
import { execFileSync } from 'node:child_process';
import { chmodSync, cpSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { readJson } from '../setup/shell.js';
import { ELECTRON_PACKAGES } from '../setup/system.js';
import { CATEGORIES, EXECUTABLE, ICON, MODEL_TYPE } from './configuration.js';

const { name, productName, desktopName, version, description, author } = readJson('package.json');
const INSTALLED = '/opt/holdout';

const LAUNCHER = `[Desktop Entry]
Type=Application
Name=${productName}
Comment=${description}
Exec=${INSTALLED}/${EXECUTABLE} %F
Icon=${name}
Categories=${CATEGORIES};
Keywords=trading;backtest;
MimeType=${MODEL_TYPE.mimeType};
StartupWMClass=${desktopName.replace('.desktop', '')}
`;

const FILE_TYPE = `<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="${MODEL_TYPE.mimeType}">
    <comment>${MODEL_TYPE.name}</comment>
    <sub-class-of type="application/zip"/>
    <icon name="${name}"/>
    <glob pattern="*.${MODEL_TYPE.ext}"/>
  </mime-type>
</mime-info>
`;

/** @param {string} command @param {string[]} args */
const run = (command, ...args) => execFileSync(command, args, { encoding: 'utf8' }).trim();

/** @param {string} architecture @param {number} kibibytes */
const control = (architecture, kibibytes) => `Package: ${name}
Version: ${version}
Architecture: ${architecture}
Maintainer: ${author}
Installed-Size: ${kibibytes}
Depends: ${[...ELECTRON_PACKAGES, 'libstdc++6', 'shared-mime-info'].join(', ')}
Recommends: libnotify4, libglib2.0-bin, xdg-utils
Section: science
Priority: optional
Description: Workstation for reinforcement-learning trading agents
 ${description}.
`;

/** @param {string} unpacked electron-builder's folder @param {string} release where the package goes */
export function buildDeb(unpacked, release) {
  const tree = join(release, 'deb');
  /** @param {string} path */
  const place = (path) => {
    mkdirSync(dirname(join(tree, path)), { recursive: true });
    return join(tree, path);
  };
  cpSync(unpacked, place(INSTALLED), { recursive: true, verbatimSymlinks: true });
  symlinkSync(`${INSTALLED}/bin/holdout`, place('usr/bin/holdout'));
  symlinkSync(`${INSTALLED}/${EXECUTABLE}`, place(`usr/bin/${EXECUTABLE}`));
  writeFileSync(place(`usr/share/applications/${desktopName}`), LAUNCHER);
  writeFileSync(place(`usr/share/mime/packages/${name}.xml`), FILE_TYPE);
  writeFileSync(place(`usr/share/icons/hicolor/scalable/apps/${name}.svg`), readFileSync(ICON));
  writeFileSync(place(`usr/share/doc/${name}/copyright`), readFileSync(join(unpacked, 'resources', 'licences.txt')));

  const architecture = run('dpkg', '--print-architecture');
  writeFileSync(place('DEBIAN/control'), control(architecture, parseInt(run('du', '-sk', tree))));
  // Whatever the builder's umask was, every user may read the app and none may change it.
  run('chmod', '-R', 'u=rwX,go=rX', tree);
  // Chromium's sandbox falls back on this helper where user namespaces are restricted, as on Ubuntu 24.04.
  chmodSync(join(tree, INSTALLED, 'chrome-sandbox'), 0o4755);
  run('dpkg-deb', '--root-owner-group', '-Zzstd', '-z12', '--build', tree, release);
  rmSync(tree, { recursive: true });
}
