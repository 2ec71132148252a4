import type { FrontEnd } from '../../contract/messages';
import type { WorkersMessages } from '../../contract/messages/workers';
import { fixed } from '../format';
import type { Wording } from './wording';

const orThreads = (frontEnd: FrontEnd): string =>
  frontEnd === 'cli'
    ? 'To use this machine alone, leave out --queue and HOLDOUT_QUEUE.'
    : 'To use this machine alone, remove the queue in Settings.';

const refusal = ({ version, refused }: WorkersMessages['workers-refused']): string =>
  `This is Holdout ${version}, so it refused ${refused.length > 1 ? 'the workers' : 'the worker'} ` +
  `${refused.map((one) => `"${one.name}" of ${one.version}`).join(', ')}. Install the same version on every machine.`;

export const WORKERS: Wording<WorkersMessages> = {
  'queue-unreachable': ({ server, detail }) =>
    `Cannot reach the queue server ${server}: ${detail}. Check its address, and that it is running.`,
  'queue-password': ({ server, isGiven }) =>
    isGiven
      ? `The queue server ${server} refused the password.`
      : `The queue server ${server} needs a password. Write it in the address, as redis://:PASSWORD@HOST.`,
  'queue-certificate': ({ server, detail }) =>
    `The certificate of the queue server ${server} is not trusted: ${detail}. To trust your own, end the address with ?ca=FILE.`,
  'queue-failed': ({ server, detail }) => `The queue server ${server} gave an error: ${detail}`,
  'no-workers': (fields, frontEnd) =>
    `The queue server ${fields.server} has no worker${fields.refused.length > 0 ? ` that fits. ${refusal(fields)}` : '. Start one with "holdout worker", and try again.'} ${orThreads(frontEnd)}`,
  'workers-refused': refusal,
  'queue-abandoned': ({ server, lacking, minutes }) =>
    `The queue server ${server} has ${lacking === 'server' ? 'not answered' : 'had no worker'} for ${minutes} minutes. The finished runs are saved, and the study can be resumed.`,
  'queue-needs-kernels': (_, frontEnd) => `Workers do not train on TensorFlow. ${orThreads(frontEnd)}`,
  'queue-too-many-bars': ({ bytes, most }, frontEnd) =>
    `These bars take ${fixed(bytes / 1e9, 1)} GB, and a queue carries at most ${most / 1e9} GB. ${orThreads(frontEnd)}`,
  'run-failed': ({ worker, cause }) => `A run failed on the worker "${worker}". ${cause}`,
  'run-keeps-stalling': ({ times }) =>
    `${times} workers in turn fell silent during it. They may have run out of memory: give them fewer threads.`,
  'queue-damaged': ({ part }) =>
    `The ${part} that came from the queue server ${part === 'result' ? 'for a run is' : 'are'} damaged, and nothing was made from ${part === 'result' ? 'it' : 'them'}. Resume the study to try again.`,
};
