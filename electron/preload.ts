import { contextBridge, ipcRenderer, webUtils } from 'electron';
import type { Bridge } from '../src/contract/bridge';
import { CHANNELS } from './channels';

/** The page gets the message, and never the event, which would hand it `ipcRenderer`. */
const subscriber =
  <Message>(channel: string) =>
  (listener: (message: Message) => void) => {
    const relay = (_event: unknown, message: Message): void => listener(message);
    ipcRenderer.on(channel, relay);
    return () => void ipcRenderer.off(channel, relay);
  };

const bridge: Bridge<File> = {
  call: (name, request) => ipcRenderer.invoke(CHANNELS.call, name, request),

  // Only a file that the user handed over has a path; one made by a script has none.
  admit: (files) => ipcRenderer.invoke(CHANNELS.admit, files.map(webUtils.getPathForFile).filter(Boolean)),

  onJob: subscriber(CHANNELS.job),
  onCommand: subscriber(CHANNELS.command),
};

contextBridge.exposeInMainWorld('holdout', bridge);
