import type { z } from 'zod';
import { backtestExportOperations } from './backtest-exports';
import { backtestOperations } from './backtests';
import { datasetOperations } from './datasets';
import { downloadOperations } from './download';
import { exportOperations } from './exports';
import { formulaOperations } from './formulas';
import { forwardOperations } from './forward';
import { inputSetOperations } from './input-sets';
import { inspectionOperations } from './inspection';
import type { Worded } from './messages';
import { modelOperations } from './models';
import { paperOperations } from './paper';
import { powerOperations } from './power';
import { refitOperations } from './refit';
import { scanOperations } from './scan';
import { studyOperations } from './studies';
import { trainingOperations } from './training';
import { workerOperations } from './workers';

export const operations = {
  ...datasetOperations,
  ...downloadOperations,
  ...formulaOperations,
  ...inputSetOperations,
  ...trainingOperations,
  ...backtestOperations,
  ...inspectionOperations,
  ...backtestExportOperations,
  ...modelOperations,
  ...exportOperations,
  ...paperOperations,
  ...studyOperations,
  ...refitOperations,
  ...scanOperations,
  ...powerOperations,
  ...forwardOperations,
  ...workerOperations,
};

export type OperationName = keyof typeof operations;
/** What a caller passes. */
export type Request<Name extends OperationName> = z.input<(typeof operations)[Name]['input']>;
/** What a handler receives: checked, with defaults filled in. */
export type Input<Name extends OperationName> = z.output<(typeof operations)[Name]['input']>;
/** What a handler returns. */
export type Result<Name extends OperationName> = z.output<(typeof operations)[Name]['output']>;
/** What a caller gets. */
export type Output<Name extends OperationName> = Worded<Result<Name>>;
