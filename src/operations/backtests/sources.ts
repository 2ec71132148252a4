// From a request to its signals. What a source needs of `research` is handed down to it here.
import type { ComparedSource, SourceRequest } from '../../contract/backtest-request';
import type { Dataset } from '../../contract/datasets';
import { UserError } from '../../contract/errors';
import { noteSignals, recogniseSignals } from '../../research/trials';
import { exportedSignals, type Signals, type SignalSource } from '../../simulation/signals';
import { modelSource } from '../../simulation/sources/model';
import { createStrategy, openStrategy, withJoinsOf } from '../../simulation/strategy';
import { expectBars } from '../../workspace/bar-files';
import { readDataset } from '../../workspace/datasets';
import { loadMarket } from '../../workspace/markets';
import { withJoins } from '../../workspace/joins';
import { readModel } from '../../workspace/models';
import type { Context } from '../handler';

/**
 * The rarer kinds load their code on first use.
 * @param given the settings that are to differ from the source's own
 */
export async function openSource(
  workspace: string,
  request: SourceRequest,
  given: Record<string, unknown> = {},
): Promise<SignalSource> {
  await expectBars('read');
  const isUnaltered = Object.keys(given).length === 0;
  switch (request.kind) {
    case 'model': {
      const strategy = await openStrategy(workspace, { ...request, settings: given });
      return modelSource(strategy.model.info, strategy, isUnaltered && request.dataset === undefined);
    }
    case 'study': {
      const { studySegments } = await import('../../research/study/open-study');
      const { studySource } = await import('../../simulation/sources/study');
      return studySource(request.study, await studySegments(workspace, request.study, given), isUnaltered);
    }
    case 'rule':
    case 'positions':
      return openOn(workspace, await readDataset(workspace, request.dataset), request, given);
  }
}

async function openOn(
  workspace: string,
  bars: Dataset,
  request: Extract<ComparedSource, { kind: 'rule' | 'positions' }>,
  given: Record<string, unknown>,
): Promise<SignalSource> {
  if (request.kind === 'rule') {
    const { ruleSource } = await import('../../simulation/sources/rule');
    const { scannedFor } = await import('../../workspace/scanned-rules');
    const dataset = await withJoins(workspace, bars, [request.rule]);
    return ruleSource(request.rule, dataset, given, await scannedFor(workspace, dataset, request.rule));
  }
  const { positionsFileSource } = await import('../../simulation/sources/positions-file');
  return positionsFileSource({
    ...request,
    dataset: bars,
    given,
    recognise: (record, rows, traded) => recogniseSignals(workspace, record, rows, traded),
  });
}

/** A source that is laid over the one shown, on that one's very bars. */
export async function openBeside(workspace: string, shown: SignalSource, other: ComparedSource): Promise<SignalSource> {
  const { dataset, accounting } = shown;
  if (typeof other === 'string') {
    const model = await readModel(workspace, other);
    return modelSource(model.info, createStrategy(model, await withJoinsOf(workspace, dataset, model.info)));
  }
  if (other.kind === 'study') {
    const study = await openSource(workspace, other);
    if (study.dataset.hash === dataset.hash) return study;
    throw new UserError('compared-on-other-bars', { study: other.study, dataset: dataset.name });
  }
  // The sizing decides whether a file is read by its positions or by its weights.
  const { quantity, volTarget = null, maxLeverage = null } = accounting;
  return openOn(
    workspace,
    { ...dataset, joins: undefined },
    other,
    dataset.members ? {} : { quantity, volTarget, maxLeverage },
  );
}

export async function loadSignals(source: SignalSource, { workspace, report }: Context): Promise<Signals> {
  if (source.segments.length > 0) report({ stage: 'Running the model', fraction: null });
  const market = await loadMarket(workspace, source.dataset);
  return { source, market, series: await source.signalsOn(market, workspace) };
}

/** Positions that are to leave Holdout. A model's are logged first, so that they are known if they come back as a file. */
export async function releaseSignals(workspace: string, signals: Signals) {
  const { source, market, series } = signals;
  await noteSignals(workspace, {
    market,
    accounting: source.accounting,
    positions: series.positions,
    ...series.provenance,
  });
  return exportedSignals(signals);
}
