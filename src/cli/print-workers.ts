import { counted } from '../presentation/format';
import { describeWorkers } from '../presentation/workers';
import type { Printers } from './printers';
import { paragraphs, table } from './table';

export const workerPrinters: Printers = {
  work: ({ name, runs }) => `The worker "${name}" has stopped, after ${counted(runs, 'run')}.`,
  listWorkers: (listed) => {
    const rows = listed.workers.map(({ name, version, threads }) => [name, version, String(threads)]);
    return paragraphs(
      rows.length > 0 && table([['Worker', 'Version', 'Threads'], ...rows], 2),
      describeWorkers(listed),
    );
  },
};
