import { contextBridge, ipcRenderer, webUtils } from 'electron';
import type { Bridge } from '../src/contract/bridge';
import type { Job } from '../src/contract/jobs';
import { CHANNELS } from './channels';

const bridge: Bridge<File> = {
  call: (name, request) => ipcRenderer.invoke(CHANNELS.call, name, request),

  // Only a file that the user handed over has a path; one made by a script has none.
  admit: (files) => ipcRenderer.invoke(CHANNELS.admit, files.map(webUtils.getPathForFile).filter(Boolean)),

  onJob(listener) {
    const relay = (_event: unknown, job: Job): void => listener(job);
    ipcRenderer.on(CHANNELS.job, relay);
    return () => void ipcRenderer.off(CHANNELS.job, relay);
  },
};

contextBridge.exposeInMainWorld('holdout', bridge);
