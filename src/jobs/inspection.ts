import { createHash } from 'node:crypto';
import { UserError } from '../contract/errors';
import type { Inspection, inspectionOperations } from '../contract/inspection';
import type { Input } from '../contract/operations';
import { RANGE_NAMES, type RangeName } from '../contract/results';
import type { Rows } from '../market/ranges';
import { buyAndHold, type Ledger, runLedger, type Trade } from '../trading/ledger';
import { metricsOf } from '../trading/metrics';
import { loadMarket } from '../workspace/datasets';
import { ChartSource, type Segment } from './chart-window';
import { decisionsKey, decisionsOf, openPairing } from './decisions';
import type { Handlers } from './handler';

const LATEST_TRADES = 8;
const FEWEST_BARS_AROUND_TRADES = 10;

type Subject = Awaited<ReturnType<typeof openPairing>>;
type Reckoning = Pick<Inspection, 'metrics' | 'buyAndHold'> & { chart: ChartSource };

/** The backtest last asked for. One is enough for one window, and it can hold hundreds of megabytes. */
let held: { version: string; reckoning: Promise<Reckoning> } | null = null;

/** The table's figures and the chart come from the same ledgers, so they cannot disagree. */
async function reckon(workspace: string, subject: Subject): Promise<Reckoning> {
  const { dataset, accounting, model } = subject;
  const market = await loadMarket(workspace, dataset);
  const { positions } = await decisionsOf(workspace, subject, market);

  const segments = new Map<RangeName, Segment>();
  let next = model.info.ranges.train.start;
  for (const name of RANGE_NAMES) {
    const rows = model.info.ranges[name];
    if (!rows) continue;
    if (rows.start !== next || rows.start < 0 || rows.end <= rows.start || rows.end > dataset.bars) {
      throw new UserError(`The ${name} range in the file of "${model.info.name}" does not fit its bars.`);
    }
    const agent = runLedger(market, accounting, positions, rows);
    segments.set(name, { agent, benchmark: buyAndHold(market, accounting, rows) });
    next = rows.end;
  }

  const figures = (ledgerOf: (segment: Segment) => Ledger) =>
    Object.fromEntries(
      RANGE_NAMES.map((name) => {
        const segment = segments.get(name);
        return [name, segment ? metricsOf(market, accounting, ledgerOf(segment)) : null];
      }),
    ) as Inspection['metrics'];
  return {
    metrics: figures(({ agent }) => agent),
    buyAndHold: figures(({ benchmark }) => benchmark),
    chart: new ChartSource(market, [...segments.values()]),
  };
}

async function open(workspace: string, { model, settings }: Input<'inspect'>) {
  const subject = await openPairing(workspace, { model, settings });
  const basis = [decisionsKey(subject), subject.accounting, subject.model.info.ranges];
  const version = createHash('sha256').update(JSON.stringify(basis)).digest('hex');
  if (held?.version !== version) {
    const reckoning = reckon(workspace, subject);
    held = { version, reckoning };
    // A failure may be mended, so it is not kept.
    reckoning.catch(() => held?.reckoning === reckoning && (held = null));
  }
  return { subject, ...held };
}

function rowsAround(trades: Trade[], bounds: Rows): Rows | null {
  if (trades.length === 0) return null;
  const [start, end] = [trades[0].entryBar, trades[trades.length - 1].exitBar + 1];
  const margin = Math.max(FEWEST_BARS_AROUND_TRADES, Math.round((end - start) / 20));
  return { start: Math.max(bounds.start, start - margin), end: Math.min(bounds.end, end + margin) };
}

export const handlers: Handlers<typeof inspectionOperations> = {
  async inspect(input, { workspace }) {
    const { subject, version, reckoning } = await open(workspace, input);
    const { chart, ...figures } = await reckoning;
    return {
      ...figures,
      version,
      ranges: subject.model.info.ranges,
      accounting: subject.accounting,
      rows: chart.rows,
      latestTrades: rowsAround(chart.trades.slice(-LATEST_TRADES), chart.rows),
    };
  },

  async chartWindow({ version, view, maxCandles, ...input }, { workspace }) {
    const current = held?.version === version ? held : await open(workspace, input);
    if (current.version !== version) {
      throw new UserError('The model or its dataset has changed since this backtest was opened.');
    }
    return (await current.reckoning).chart.window(view, maxCandles);
  },
};
