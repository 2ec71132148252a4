// The window has no network, and must not gain one by naming a server of its choice, for a download, a webhook or a queue.
import { type BrowserWindow, dialog } from 'electron';
import { Cancelled } from '../src/contract/errors';
import { message } from '../src/contract/messages';

const QUESTIONS = {
  source: (address: string, host: string) => ({
    message: `Download from ${host}?`,
    detail: `Holdout will ask ${address} for these bars, now and at each update, in place of the source's own server.`,
    buttons: ['Download', 'Cancel'],
  }),
  // The rest of its address is a secret.
  webhook: (_: string, host: string) => ({
    message: `Send events to ${host}?`,
    detail: "Holdout will POST this test's positions and alerts there.",
    buttons: ['Send', 'Cancel'],
  }),
  queue: (_: string, host: string) => ({
    message: `Run studies through ${host}?`,
    detail: "Holdout will send each study's bars, formulas and settings there, and accept its workers' results.",
    buttons: ['Use', 'Cancel'],
  }),
};

/** Returns a check that asks the user, in a dialog of main's own, once for each address. The engine refuses text that is none. */
export function addressCheck(window: BrowserWindow) {
  const allowed = new Set<string>();
  return async (address: string, use: keyof typeof QUESTIONS): Promise<void> => {
    if (allowed.has(address) || !URL.canParse(address)) return;
    const question = QUESTIONS[use](address, new URL(address).host);
    const { response } = await dialog.showMessageBox(window, {
      type: 'question',
      ...question,
      defaultId: 0,
      cancelId: 1,
    });
    if (response !== 0) throw new Cancelled(message('address-declined'));
    allowed.add(address);
  };
}
