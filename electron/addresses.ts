// The window has no network, and must not gain one by naming a server of its choice for a download.
import { type BrowserWindow, dialog } from 'electron';
import { Cancelled } from '../src/contract/errors';
import { message } from '../src/contract/messages';

/** Returns a check that asks the user, in a dialog of main's own, once for each address. */
export function addressCheck(window: BrowserWindow): (address: string) => Promise<void> {
  const allowed = new Set<string>();
  return async (address) => {
    if (allowed.has(address)) return;
    const { response } = await dialog.showMessageBox(window, {
      type: 'question',
      message: `Download from ${new URL(address).host}?`,
      detail: `Holdout will ask ${address} for these bars, now and at each update, in place of the source's own server.`,
      buttons: ['Download', 'Cancel'],
      defaultId: 0,
      cancelId: 1,
    });
    if (response !== 0) throw new Cancelled(message('address-declined'));
    allowed.add(address);
  };
}
