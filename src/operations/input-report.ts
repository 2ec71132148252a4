// What a model or a study says of its inputs. It is measured when first asked for, and cached.
import { medianPositions } from '../agents/ensemble';
import { UserError } from '../contract/errors';
import { importance, type InputReport } from '../contract/importance';
import { message } from '../contract/messages';
import type { ModelInfo } from '../contract/models';
import type { Result } from '../contract/operations';
import { columnsRead } from '../features/catalogue';
import { sideOf } from '../ingest/3-detect/quotes';
import { widthOf } from '../market/basket';
import { type Decided, measureImportance } from '../research/importance';
import { studySegments } from '../research/study/open-study';
import { readSeeds } from '../research/study/runs';
import { barsOfPass, decisionsKey, decisionsOf } from '../simulation/decisions';
import { openStrategy, type Strategy } from '../simulation/strategy';
import { cachedValue } from '../workspace/cache';
import { loadMarket } from '../workspace/markets';
import { hashOf } from '../workspace/hash';

/** Raised when the same model gives other figures, so that cached ones are made again. */
const METHOD_VERSION = 1;

const cached = (workspace: string, subject: unknown, measure: () => ReturnType<typeof measureImportance>) =>
  cachedValue(workspace, hashOf(['importance', METHOD_VERSION, subject]), importance, measure);

/** A result is still shown when its bars or its runs are gone. */
function ifUnmeasurable(error: unknown): InputReport {
  if (!(error instanceof UserError)) throw error;
  return { importance: { inputs: [], bars: 0, summary: message('importance-unknown', { cause: error.reason }) } };
}

function unusedColumns(strategies: Strategy[]): string[] {
  const read = strategies.flatMap(({ model }) => columnsRead(model.info.features));
  // Bids and asks are there for the spread.
  return strategies[0].dataset.columns.filter((column) => !read.includes(column) && !sideOf(column));
}

/**
 * A model is measured before its test range, so that nothing of that range can guide the choice of inputs.
 * @param inHand what its training has made already
 */
export async function reportOnModel(
  workspace: string,
  strategy: Strategy,
  { train, validation }: ModelInfo['ranges'],
  inHand?: Pick<Decided, 'market' | 'positions' | 'features'>,
): Promise<InputReport> {
  const rows = { start: train.start, end: (validation ?? train).end };
  const measured = await cached(workspace, [decisionsKey(strategy), rows], async () => {
    const market = inHand?.market ?? (await loadMarket(workspace, strategy.dataset));
    const { positions } = inHand ?? (await decisionsOf(workspace, strategy, market));
    const features = strategy.model.members.length === 1 ? inHand?.features : undefined;
    const own = positions.subarray(widthOf(market) * rows.start, widthOf(market) * rows.end);
    const decided = { strategy, market, rows, positions: own, features };
    return measureImportance([decided], 'model');
  });
  return { importance: measured, unusedColumns: unusedColumns([strategy]) };
}

export const reportOnStoredModel = (workspace: string, model: string): Promise<InputReport> =>
  openStrategy(workspace, { model })
    .then((strategy) => reportOnModel(workspace, strategy, strategy.model.info.ranges))
    .catch(ifUnmeasurable);

type Study = Result<'showStudy'>;

async function reportOnStudy(workspace: string, study: Study): Promise<InputReport> {
  const { name, folds, byFold } = study;
  const { segments, market } = await studySegments(workspace, name);
  const subject = segments.map(({ rows, strategy }) => [rows, decisionsKey(strategy)]);
  const measured = await cached(workspace, subject, async () => {
    const all: Decided[] = [];
    for (const [fold, { rows, strategy }] of segments.entries()) {
      const seeds = await readSeeds({ workspace, name, design: study }, fold, byFold[fold].chosen);
      const stored = medianPositions(seeds.flatMap((run) => (run ? [run.positions] : [])));
      all.push({
        strategy,
        market: barsOfPass(strategy, market),
        rows: { start: rows.start - strategy.rows.start, end: rows.end - strategy.rows.start },
        positions: stored.subarray(widthOf(market) * (rows.start - folds[fold].validation.start)),
      });
    }
    return measureImportance(all, 'study');
  });
  return { importance: measured, unusedColumns: unusedColumns(segments.map(({ strategy }) => strategy)) };
}

/** A finished study is measured on its folds' test ranges, each with the ensemble that traded it. */
export async function withInputReport(workspace: string, study: Study): Promise<Study> {
  return study.finished ? { ...study, ...(await reportOnStudy(workspace, study).catch(ifUnmeasurable)) } : study;
}
