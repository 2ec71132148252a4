import { once } from 'node:events';
import type { OperationName, Output } from '../contract/operations';
import { stopColumns } from '../contract/stops';
import { formatTime } from '../contract/time';
import { plainMinus } from '../presentation/format';
import type { Printers } from './printers';
import { table } from './table';

const SMALL_PRINTERS: Printers = {
  exportBacktest: ({ file, warnings }) => [`Wrote ${file}`, ...warnings].join('\n\n'),
  listFormulaTerms: (terms) =>
    table(
      terms.map(({ usage, help }) => [usage, help]),
      2,
    ),
};

/** Loaded in turn until one has the operation, so that a set added at the end slows no other command. */
const PRINTERS: (() => Promise<Printers>)[] = [
  async () => SMALL_PRINTERS,
  async () => (await import('./print-datasets')).datasetPrinters,
  async () => (await import('./print-models')).modelPrinters,
  async () => (await import('./print-inputs')).inputPrinters,
  async () => (await import('./print-paper')).paperPrinters,
  async () => (await import('./print-scan')).scanPrinters,
  async () => (await import('./print-studies')).studyPrinters,
  async () => (await import('./print-forward')).forwardPrinters,
  async () => (await import('./print-workers')).workerPrinters,
];

async function printerOf<Name extends OperationName>(name: Name): Promise<Printers[Name] | undefined> {
  for (const load of PRINTERS) {
    const printer = (await load())[name];
    if (printer) return printer;
  }
}

const ROWS_AT_ONCE = 10_000;

async function write(text: string): Promise<void> {
  if (!process.stdout.write(text)) await once(process.stdout, 'drain');
}

/** A row a bar, with every digit of each number. A missing one is left empty. */
async function printCsv(
  { time, symbol }: { time: Float64Array; symbol?: string[] },
  columns: { name: string; values: ArrayLike<number | string | null> }[],
): Promise<void> {
  const { default: Papa } = await import('papaparse');
  const csvLine = (cells: string[]): string => Papa.unparse([cells], { escapeFormulae: true });
  const cells = new Map([...new Set(symbol)].map((name) => [name, csvLine([name])]));
  await write(`${csvLine(['time', ...(symbol ? ['symbol'] : []), ...columns.map(({ name }) => name)])}\n`);
  for (let first = 0; first < time.length; first += ROWS_AT_ONCE) {
    let text = '';
    for (let bar = first; bar < Math.min(time.length, first + ROWS_AT_ONCE); bar++) {
      text += formatTime(time[bar]);
      if (symbol) text += `,${cells.get(symbol[bar])}`;
      for (const { values } of columns)
        text += Number.isFinite(values[bar]) || typeof values[bar] === 'string' ? `,${values[bar]}` : ',';
      text += '\n';
    }
    await write(text);
  }
}

/** They go apart from the CSV, which a program may be reading. */
function warn(warnings: string[]): void {
  for (const warning of warnings) console.error(`holdout: ${warning}`);
}

function printSignals({ position, weight, stops, warnings, ...labels }: Output<'signals'>): Promise<void> {
  warn(warnings);
  return printCsv(labels, [
    { name: 'position', values: position },
    ...(weight ? [{ name: 'weight', values: weight }] : []),
    ...stopColumns(stops),
  ]);
}

const printFeatures = ({ features, ...labels }: Output<'features'>) => printCsv(labels, features);
const printJournal = ({ columns, ...labels }: Output<'forwardJournal'>) => printCsv(labels, columns);

function printFormulas({ columns, warnings, ...labels }: Output<'formula'>): Promise<void> {
  warn(warnings);
  return printCsv(labels, columns);
}

export async function print<Name extends OperationName>(
  name: Name,
  output: Output<Name>,
  asJson: boolean,
): Promise<void> {
  if (name === 'signals') return printSignals(output as Output<'signals'>);
  if (name === 'formula') return printFormulas(output as Output<'formula'>);
  if (name === 'features') return printFeatures(output as Output<'features'>);
  if (name === 'forwardJournal') return printJournal(output as Output<'forwardJournal'>);
  // Their events were printed as they came.
  if (name === 'runForward' || (name === 'stepForward' && !asJson)) return;
  const printer = asJson ? undefined : ((await printerOf(name)) as (output: Output<Name>) => string);
  return write(`${printer ? plainMinus(printer(output)) : JSON.stringify(output, null, 2)}\n`);
}
