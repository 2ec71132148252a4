import { createHash } from 'node:crypto';
import { readdir, readFile } from 'node:fs/promises';
import { extname, join, sep } from 'node:path';
import { app, protocol, session, shell } from 'electron';

const SCHEME = 'app';
export const APP_ORIGIN = `${SCHEME}://holdout`;

/** The chart library's licence asks for this link. It opens in the user's browser; no other does. */
const EXTERNAL_LINKS = ['https://www.tradingview.com/'];

/** While a divider is dragged, paneforge sets the cursor through a style element, which starts empty. */
const DIVIDER_STYLES = ['', ...['ew', 'w', 'e', 'ns', 'n', 's'].map((way) => `*{cursor: ${way}-resize!important;}`)];
const hashSource = (text: string): string => `'sha256-${createHash('sha256').update(text).digest('base64')}'`;

const CONTENT_SECURITY_POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  `style-src 'self' ${DIVIDER_STYLES.map(hashSource).join(' ')}`,
  "img-src 'self'",
  "font-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ');

const MEDIA_TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.png': 'image/png',
  '.svg': 'image/svg+xml',
  '.woff2': 'font/woff2',
};

/** What must be set before the app is ready. */
export function restrictApp(): void {
  protocol.registerSchemesAsPrivileged([{ scheme: SCHEME, privileges: { standard: true, secure: true } }]);
  app.on('web-contents-created', (_event, contents) => {
    contents.on('will-frame-navigate', (event) => event.preventDefault());
    contents.on('will-attach-webview', (event) => event.preventDefault());
    contents.setWindowOpenHandler(({ url }) => {
      if (EXTERNAL_LINKS.includes(url)) void shell.openExternal(url);
      return { action: 'deny' };
    });
  });
}

/** Serves the built page from this folder, and refuses the session everything else. */
export async function servePage(folder: string): Promise<void> {
  const { defaultSession } = session;
  defaultSession.setPermissionRequestHandler((_contents, _permission, grant) => grant(false));
  defaultSession.setPermissionCheckHandler(() => false);
  defaultSession.setSpellCheckerLanguages([]);
  defaultSession.setSpellCheckerEnabled(false);
  defaultSession.webRequest.onBeforeRequest(({ url }, decide) =>
    decide({ cancel: !url.startsWith(`${APP_ORIGIN}/`) && !url.startsWith('devtools://') }),
  );

  // An address is looked up, never joined to a path, so none can reach outside the folder.
  const names = (await readdir(folder, { recursive: true })).filter((name) => extname(name) in MEDIA_TYPES);
  const files = new Map(names.map((name) => [`${APP_ORIGIN}/${name.replaceAll(sep, '/')}`, join(folder, name)]));
  protocol.handle(SCHEME, async ({ url }) => {
    const file = files.get(url);
    if (!file) return new Response(null, { status: 404 });
    const headers = { 'Content-Type': MEDIA_TYPES[extname(file)], 'Content-Security-Policy': CONTENT_SECURITY_POLICY };
    return new Response(await readFile(file), { headers });
  });
}
