import type { Text } from './text';

/** What a workspace stores under a name. A run is a training that has not finished. */
export type ItemKind = 'dataset' | 'model' | 'run' | 'study' | 'forward';

/** A stored item. A model is named by its file, which may be from outside the workspace. */
export type StoredItem = { kind: ItemKind; name: string } | { kind: 'trials'; name?: undefined };

/** What one process at a time may change. The workspace is named by its path. */
export interface Lockable {
  kind: 'workspace' | 'run' | 'study' | 'forward';
  name: string;
}

/** The codes and fields of messages about stored items and their names. */
export interface WorkspaceMessages {
  'not-found': { kind: ItemKind; name: string; inTrash?: boolean };
  /** `replaceable`: the request would succeed with `force`. */
  'name-taken': { kind: ItemKind; name: string; replaceable?: boolean };
  /** `wanted` differs from the stored `name` only in case. */
  'name-too-alike': { kind: ItemKind; name: string; wanted: string };
  'file-exists': { file: string };
  damaged: StoredItem & { path?: string; detail?: Text };
  'newer-format': StoredItem & { found: number; known: number };
  locked: Lockable;
  'lock-lost': Lockable;
  'workspace-vanished': { workspace: string };
  /** The one chosen in Settings. */
  'chosen-workspace-missing': { workspace: string };

  /** The detail of a damaged archive. */
  'bad-archive':
    | { problem: 'not-zip' | 'not-json' }
    | { problem: 'checksum' | 'missing' | 'length'; entry: string }
    | { problem: 'too-large'; mostBytes: number };
  /** The detail of a damaged model file. */
  'bad-manifest': { problem: 'weights' | 'scaler' } | { problem: 'field'; field: string };
  'model-file-too-large': { name: string; mostBytes: number };
  'model-name-in-use': { name: string };
  'unusable-file-name': { name: string };
  'too-many-tags': { most: number };
}
