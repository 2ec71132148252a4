import type { Command } from '../../src/contract/bridge';
import { openModelFiles } from '../screens/models/actions.svelte';
import { desktop } from '../state/calls';
import { jobs } from '../state/jobs.svelte';
import { go } from '../state/place.svelte';
import { showJob } from './job-labels';

export const about = desktop('describeApp', {});
export const shown = $state({ dialog: null as Extract<Command, { type: 'dialog' }>['dialog'] | null });

async function takeOpenedFiles(): Promise<void> {
  const files = await desktop('takeOpenedFiles', {});
  if (files.length === 0) return;
  go('Models');
  await openModelFiles(files);
}

function obey(command: Command): void {
  shown.dialog = command.type === 'dialog' ? command.dialog : null;
  if (command.type === 'go') go(command.screen);
  if (command.type === 'showForward') go('Forward', { followed: command.name });
  if (command.type === 'filesOpened') void takeOpenedFiles();
  if (command.type === 'showJob') jobs.all.filter(({ id }) => id === command.id).forEach(showJob);
}

/** Returns the means to stop. */
export function obeyCommands(): () => void {
  void takeOpenedFiles();
  return window.holdout.onCommand(obey);
}
