import type { ItemKind, StoredItem, WorkspaceMessages } from '../../contract/messages/workspace';
import { importAgain } from './import-options';
import type { Wording } from './wording';

const NOUNS: Record<ItemKind, string> = {
  dataset: 'dataset',
  model: 'model',
  run: 'unfinished run',
  study: 'study',
  forward: 'forward test',
};
const one = (kind: ItemKind): string => `${kind === 'run' ? 'an' : 'a'} ${NOUNS[kind]}`;
const mebibytes = (bytes: number): string => `${bytes / 2 ** 20} MiB`;

const titleOf = ({ kind, name }: StoredItem): string =>
  ({
    dataset: `The dataset "${name}"`,
    model: `The model file ${name}`,
    run: `The checkpoint of "${name}"`,
    study: `The study "${name}"`,
    forward: `The forward test "${name}"`,
    trials: 'The log of trials',
  })[kind];

export const WORKSPACE: Wording<WorkspaceMessages> = {
  'not-found': ({ kind, name, inTrash }) =>
    `There is no ${NOUNS[kind]} called "${name}"${inTrash ? " in the workspace's trash" : ''}.`,
  'name-taken': ({ kind, name, replaceable }, frontEnd) =>
    `There is already ${one(kind)} called "${name}". Choose another name${replaceable && frontEnd === 'cli' ? ', or replace it with --force' : ''}.`,
  'name-too-alike': ({ kind, name, wanted }) =>
    `There is already ${one(kind)} called "${name}", and macOS and Windows take "${wanted}" for the same name. Choose another name.`,
  'file-exists': ({ file }, frontEnd) =>
    `${file} exists already. ${{ cli: 'Replace it with --force', window: 'Choose another name', library: 'Replace it with force: true' }[frontEnd]}.`,
  damaged: ({ path, detail, ...item }, frontEnd) =>
    ({
      dataset: `The record of the dataset "${item.name}" is damaged (${path}). ${importAgain(frontEnd)}.`,
      model: `${item.name} is damaged, or is not a Holdout model${detail ? `: ${detail}` : ''}.`,
      run: `${titleOf(item)} is damaged. Discard it.`,
      study: `${titleOf(item)} is damaged. Delete it and run it again.`,
      forward: `${titleOf(item)} is damaged (${path}). Put that file back from a backup, or delete the test.`,
      trials: `An entry in the log of trials is damaged. Delete ${path}.`,
    })[item.kind],
  'newer-format': ({ found, known, ...item }) =>
    `${titleOf(item)} has format version ${found}, and this Holdout reads up to ${known}. Update Holdout.`,
  locked: ({ kind, name }) =>
    kind === 'workspace'
      ? `Another Holdout is keeping the workspace ${name} busy. Try again.`
      : kind === 'forward'
        ? `The forward test "${name}" is being followed by the app or by another command.`
        : `The ${kind} "${name}" is ${kind === 'run' ? 'training' : 'running'} elsewhere.`,
  'lock-lost': ({ kind, name }) =>
    kind === 'workspace'
      ? `Another Holdout took the workspace ${name} while this one was suspended, so this one stopped. Try again.`
      : `Another Holdout took over the ${kind === 'run' ? kind : NOUNS[kind]} "${name}" while this one was suspended. This one has stopped, and saved nothing more.`,
  'workspace-vanished': ({ workspace }) =>
    `The workspace ${workspace} has vanished. Put it back, or reconnect its drive, and try again.`,
  'chosen-workspace-missing': ({ workspace }) =>
    `The workspace chosen in Settings, ${workspace}, cannot be found. Put it back, or give --workspace.`,

  'bad-archive'(found) {
    switch (found.problem) {
      case 'not-zip':
        return 'it is not a complete zip archive';
      case 'not-json':
        return 'its manifest is not JSON';
      case 'checksum':
      case 'length':
        return `the ${found.problem} of its ${found.entry} is wrong`;
      case 'missing':
        return `it has no ${found.entry}`;
      case 'too-large':
        return `it unpacks to over ${mebibytes(found.mostBytes)}`;
    }
  },
  'bad-manifest': (found) =>
    found.problem === 'field'
      ? `its manifest has a bad ${found.field || 'shape'}`
      : found.problem === 'weights'
        ? 'its weights do not match their hash'
        : 'its scaler does not match its features',
  'model-file-too-large': ({ name, mostBytes }) =>
    `${name} is over ${mebibytes(mostBytes)}, which no Holdout model is.`,
  'model-name-in-use': ({ name }) => `A model or an unfinished run is called "${name}" already. Choose another name.`,
  'unusable-file-name': ({ name }, frontEnd) =>
    `"${name}" will not do as a model's name. ${frontEnd === 'cli' ? 'Give one with --name' : 'Rename the file'}.`,
  'too-many-tags': ({ most }) => `A model has at most ${most} tags.`,
};
