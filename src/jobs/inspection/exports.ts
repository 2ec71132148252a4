import { type backtestExportOperations, requestOf } from '../../contract/backtest-exports';
import { Cancelled } from '../../contract/errors';
import { zoneOffset } from '../../market/clock';
import { refuseExistingFile, writeAtomically } from '../../workspace/files';
import type { Handlers } from '../handler';
import { backtestReport } from '../report/backtest';
import { openBacktest } from './reckoning';
import { csvOf, TABLES } from './tables';
import { judgeAll } from './verdicts';

export const handlers: Handlers<typeof backtestExportOperations> = {
  async exportBacktest({ what, file, force, ...flags }, { workspace, report, signal }) {
    refuseExistingFile(file, force);
    zoneOffset(flags.clock, 0);
    report({ stage: 'Backtesting', fraction: null });
    const reckoning = await openBacktest(workspace, requestOf(flags));
    // Signals alone show no result, and so are no trial.
    const verdicts = what === 'signals' ? [] : await judgeAll(workspace, reckoning);

    const content =
      what === 'report'
        ? backtestReport(reckoning, verdicts, reckoning.inspection.fixedZone ?? flags.clock)
        : await csvOf(TABLES[what](reckoning), { report, signal });
    if (signal.aborted) throw new Cancelled();
    await writeAtomically(file, content);
    return { file };
  },

  async saveChart({ file, png }) {
    await writeAtomically(file, Buffer.from(png, 'base64'));
    return { file };
  },
};
