import { ipcMain } from 'electron';
import { z } from 'zod';
import { type DesktopCall, desktopCalls, type DesktopInput } from '../src/contract/bridge';
import { checked } from '../src/contract/checked';
import { type Answer, unwrap } from '../src/contract/failure';
import { message } from '../src/contract/messages';
import { answerOf, failed } from '../src/presentation/answers';
import { type OperationName, operations } from '../src/contract/operations';
import { checkInput } from '../src/operations/perform';
import { addressCheck } from './addresses';
import { CHANNELS } from './channels';
import { desktopHandlers, type Parts } from './desktop';
import { APP_ORIGIN } from './security';

/** Answers the window's calls. Each is checked for its sender, then against the contract. */
export function answerCalls(parts: Parts): void {
  const { window, engine, followers, picked } = parts;
  const desktop = desktopHandlers(parts);
  const checkAddress = addressCheck(window);

  const handle = (channel: string, work: (...args: unknown[]) => unknown): void =>
    ipcMain.handle(channel, async ({ senderFrame }, ...args): Promise<Answer<unknown>> => {
      const trusted = senderFrame === window.webContents.mainFrame && senderFrame.origin === APP_ORIGIN;
      return trusted ? answerOf(() => work(...args)) : failed('refused', message('foreign-caller'));
    });

  function callDesktop<Name extends DesktopCall>(name: Name, request: unknown) {
    return desktop[name](checked(desktopCalls[name], request) as DesktopInput<Name>);
  }

  async function callEngine(name: OperationName, request: unknown): Promise<unknown> {
    const input = checkInput(name, request);
    picked.check(operations[name].input, input);
    if ('address' in input && input.address) await checkAddress(input.address, 'source');
    if ('webhook' in input && input.webhook) await checkAddress(input.webhook.trim(), 'webhook');
    if (operations[name].kind === 'job') return engine.start(name, input);
    const output = unwrap(await engine.query(name, input));
    if (name === 'resumeForward') void followers.sync();
    return output;
  }

  handle(CHANNELS.admit, (paths) => picked.admit(z.array(z.string()).parse(paths)));
  handle(CHANNELS.call, (name, request) => {
    if (typeof name === 'string' && Object.hasOwn(desktopCalls, name)) return callDesktop(name as DesktopCall, request);
    if (typeof name === 'string' && Object.hasOwn(operations, name)) return callEngine(name as OperationName, request);
    throw new Error(`there is no call named ${String(name)}`);
  });
}
