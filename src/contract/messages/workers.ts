import type { Text } from './text';

/** Never with its password. */
interface Server {
  server: string;
}
interface Refused {
  version: string;
  refused: { name: string; version: string }[];
}

/** The codes and fields of messages about a queue server and its workers. */
export interface WorkersMessages {
  'queue-unreachable': Server & { detail: string };
  'queue-password': Server & { isGiven: boolean };
  'queue-certificate': Server & { detail: string };
  'queue-failed': Server & { detail: string };
  'no-workers': Server & Refused;
  'workers-refused': Refused;
  'queue-abandoned': Server & { lacking: 'server' | 'workers'; minutes: number };
  'queue-needs-kernels': object;
  'queue-too-many-bars': { bytes: number; most: number };
  'run-failed': { worker: string; cause: Text };
  'run-keeps-stalling': { times: number };
  'queue-damaged': { part: 'bars' | 'plans' | 'result' };
}
