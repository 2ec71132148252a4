import { statSync } from 'node:fs';
import { basename } from 'node:path';
import { datasetWarnings } from '../../contract/dataset-warnings';
import { type Dataset, symbolsOf } from '../../contract/datasets';
import { hasCode, UserError } from '../../contract/errors';
import { type ValueFlags, valueFlags } from '../../contract/importing';
import { message, type Text } from '../../contract/messages';
import { type AccountConfig, USUAL_LEVERAGE_LIMIT } from '../../contract/results';
import { formatTime } from '../../contract/time';
import { barLabel, spanLabels } from '../../contract/trading-dates';
import type { Caveat } from '../../contract/verdict';
import type { PathOrSource } from '../../ingest/1-unpack/unpack';
import { widthOf } from '../../market/basket';
import type { Market } from '../../market/bars';
import type { Rows } from '../../market/ranges';
import type { BasketAccount } from '../../trading/portfolio/allocation';
import { marketKey } from '../../workspace/markets';
import { criteriaOf, type Resolved, resolveSettings } from '../resolve';
import type { Provenance, SignalSeries, SignalSource } from '../signals';
import { refuseTrainingSettings } from '../strategy';

interface PositionsFile extends ValueFlags {
  file: PathOrSource;
  /** For times in the file that name none. */
  zone?: string;
  dataset: Dataset;
  given: Record<string, unknown>;
  /** Tells whether the positions on the rows that the file covers are the exported signals of a model. */
  recognise(
    record: { market: Market; accounting: AccountConfig; positions: ArrayLike<number> },
    rows: Rows,
    traded: ArrayLike<number>,
  ): Promise<Omit<Provenance, 'inputs'>>;
}

/** A column named `weight` that holds something else is passed over, as any other column is. */
const ifUnreadable = (error: unknown) =>
  hasCode(error, 'positions-bad-row', 'positions-column-empty') ? null : Promise.reject(error);

/** What a file puts on the bars. */
interface Laid {
  /** Those that are traded. */
  positions: SignalSeries['positions'];
  /** Its column of positions, which are the same unless its weights are traded. */
  written: SignalSeries['positions'];
  rows: Rows;
  /** The first row that it says nothing of. */
  until: number;
  warnings: Text[];
  caveats: Caveat[];
}

/** How a file is traded. The readers of tables are loaded on first use. */
interface Trading {
  accounting: AccountConfig;
  /** The largest weight that is read; 1 where weights are not traded. */
  limit: number;
  lay(market: Market): Promise<Laid>;
}

type Reading = ValueFlags & Pick<PositionsFile, 'zone'>;

const largestOf = (weights: Iterable<number>): number => {
  let largest = 0;
  for (const weight of weights) largest = Math.max(largest, Math.abs(weight));
  return largest;
};

/** A file that leaves out no more bars than this, or than this fraction of them, is taken to be made for all. */
const [FEW_BARS, SMALL_FRACTION] = [200, 0.1];

function coverOf({ rows: { start }, until: end }: Laid, bars: number): Rows | undefined {
  return bars - (end - start) > Math.max(FEW_BARS, SMALL_FRACTION * bars) ? { start, end } : undefined;
}

/** The file's writer may have meant that position to hold, and its loss must not go unmentioned. */
function endsOpen(dataset: Dataset, market: Market, positions: Laid['positions'], covers?: Rows): Text[] {
  const { time } = market.bars;
  if (!covers || !positions.subarray(covers.end * widthOf(market)).some(Boolean)) return [];
  const from = barLabel(dataset, formatTime(time[covers.end]));
  return [message('positions-end-open', { bars: time.length - covers.end, from })];
}

function onInstrument({ file, dataset }: PositionsFile, reading: Reading, { accounting }: Resolved): Trading {
  // A quantity or a volatility target sizes positions itself, so only without them does a weight say how much to hold.
  const takesWeights = accounting.quantity === null && !accounting.volTarget;
  const limit = takesWeights ? Math.max(USUAL_LEVERAGE_LIMIT, accounting.maxLeverage ?? 0) : 1;
  async function lay(market: Market): Promise<Laid> {
    const { positionsFromFile } = await import('../../ingest/positions/lay-on-bars');
    const read = (isChosen: boolean) =>
      positionsFromFile(file, { ...reading, weights: { limit, isChosen } }, dataset, market);
    const written = await read(false);
    const weights = takesWeights && written.weight === 'unread' ? await read(true).catch(ifUnreadable) : null;
    const isSized = weights?.positions.every((weight, bar) => !weight || weight * written.positions[bar] > 0);
    const laid = weights && isSized ? weights : written;
    const largest = largestOf(laid.positions);
    if (laid.weight === 'read' && (isSized || largest > 1)) laid.warnings.push(message('weights-traded', { largest }));
    return { ...laid, written: written.positions };
  }
  return { accounting, limit, lay };
}

/** A basket's weights are traded as they are, within any limits that are set, unless an allocation or a target is asked for. */
async function onBasket({ file, dataset }: PositionsFile, reading: Reading, resolved: Resolved): Promise<Trading> {
  const { peekPositions } = await import('../../ingest/positions/read-file');
  const { basketPositionsFromFile, holdsSignals } = await import('../../ingest/positions/lay-on-basket');
  const symbols = symbolsOf(dataset);
  const { name, hasSymbol, namesMembers, hasWeight, hasPosition } = await peekPositions(file, reading, symbols);
  const isUnnamed = !hasSymbol && reading.symbol === undefined;
  const wide = isUnnamed && namesMembers && !hasWeight && !hasPosition ? symbols : undefined;
  if (isUnnamed && !wide && symbols.length > 1) throw new UserError('positions-need-symbol', { file: name });
  const own = resolved.accounting as BasketAccount;
  const isAllocated = own.portfolio.allocation !== 'none' && (resolved.sources.allocation === 'given' || own.volTarget);
  const isSignals =
    wide && !isAllocated && own.portfolio.allocation !== 'none' && (await holdsSignals(file, { ...reading, wide }));
  const takesWeights = (wide ? !isSignals : hasWeight) && !isAllocated;
  const portfolio = { ...own.portfolio, allocation: 'none' } as const;
  const accounting = takesWeights ? { ...own, volTarget: undefined, portfolio } : own;
  // The limit catches percentages. Beside positions, weights are an allocation's, which may give a calm member any size.
  const limit = !takesWeights
    ? 1
    : hasPosition
      ? Number.MAX_VALUE
      : Math.max(USUAL_LEVERAGE_LIMIT, own.maxLeverage ?? 0);

  async function lay(market: Market): Promise<Laid> {
    const read = (isChosen: boolean) =>
      basketPositionsFromFile(file, { ...reading, wide, weights: { limit, isChosen } }, dataset, market);
    const laid = await read(takesWeights);
    if (isSignals) laid.warnings.push(message('wide-signals'));
    if (!takesWeights) return { ...laid, written: laid.positions };
    const written = hasPosition ? await read(false).catch(ifUnreadable) : null;
    laid.warnings.push(message('weights-traded', { largest: largestOf(laid.positions) }));
    return { ...laid, written: (written ?? laid).positions };
  }
  return { accounting, limit, lay };
}

export async function positionsFileSource(request: PositionsFile): Promise<SignalSource> {
  const { file, dataset, given, recognise } = request;
  const reading = { ...valueFlags.parse(request), zone: request.zone };
  refuseTrainingSettings(given);
  const resolved = resolveSettings({ given, instrument: dataset.instrument, dataset });
  const { accounting, limit, lay } = await (dataset.members ? onBasket : onInstrument)(request, reading, resolved);
  // Of a file that is not there, its reader tells.
  const path = typeof file === 'string' ? file : file.path;
  const { size, mtimeMs } = statSync(path, { throwIfNoEntry: false }) ?? {};
  return {
    ...{ title: basename(path), dataset, accounting, criteria: criteriaOf(resolved.settings), segments: [] },
    key: JSON.stringify([
      path,
      size,
      mtimeMs,
      reading,
      marketKey(dataset),
      dataset.reading,
      accounting.longOnly,
      limit,
    ]),
    warnings: datasetWarnings(dataset),

    async signalsOn(market) {
      const laid = await lay(market);
      const { positions, written, warnings, caveats, rows } = laid;
      const {
        seen,
        caveats: ofModel = [],
        ...known
      } = await recognise({ market, accounting, positions: written }, rows, positions);
      const dates = seen && spanLabels(dataset, seen);
      const first = Math.floor(positions.findIndex(Boolean) / widthOf(market));
      const covers = first < 0 ? undefined : coverOf(laid, market.bars.time.length);
      const all = [...warnings, ...endsOpen(dataset, market, positions, covers)];
      return {
        positions,
        outputs: new Float32Array(0),
        rows: { start: Math.max(0, first), end: covers?.end ?? market.bars.time.length },
        covers,
        decisions: [],
        provenance: { ...known, inputs: 'file', seen, caveats: [...caveats, ...ofModel] },
        warnings: dates ? [...all, message('signals-of-a-model', dates)] : all,
      };
    },
  };
}
