// Errors, warnings and findings are a code and its fields. src/presentation/messages words them for each front end.
import type { BacktestsMessages } from './backtests';
import type { BasketDataMessages } from './basket-data';
import type { BasketMessages } from './baskets';
import type { DatasetsMessages } from './datasets';
import type { DownloadMessages } from './download';
import type { EntryMessages } from './entries';
import type { FormulaMessages } from './formulas';
import type { ForwardMessages } from './forward';
import type { GeneralMessages } from './general';
import type { IngestMessages } from './ingest';
import type { InputsMessages } from './inputs';
import type { LibraryMessages } from './library';
import type { MarketMessages } from './market';
import type { RefitMessages } from './refit';
import type { RequestMessages } from './requests';
import type { ScanMessages } from './scan';
import type { StudiesMessages } from './studies';
import type { Message } from './text';
import type { TradingMessages } from './trading';
import type { TrainingMessages } from './training';
import type { VerdictMessages } from './verdict';
import type { WorkersMessages } from './workers';
import type { WorkspaceMessages } from './workspace';

export * from './text';

export type Fields = GeneralMessages &
  RequestMessages &
  EntryMessages &
  IngestMessages &
  InputsMessages &
  LibraryMessages &
  MarketMessages &
  FormulaMessages &
  ForwardMessages &
  DatasetsMessages &
  DownloadMessages &
  WorkspaceMessages &
  TradingMessages &
  TrainingMessages &
  BacktestsMessages &
  BasketDataMessages &
  BasketMessages &
  RefitMessages &
  ScanMessages &
  StudiesMessages &
  VerdictMessages &
  WorkersMessages;
export type Code = keyof Fields;

/** A code, and its fields if it has any. */
export type Coded<Own extends Code> = keyof Fields[Own] extends never ? [code: Own] : [code: Own, fields: Fields[Own]];

export const message = <Own extends Code>(...[code, fields]: Coded<Own>): Message => ({ code, fields: fields ?? {} });
