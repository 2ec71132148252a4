// From a request to its signals. What a source needs of `research` is handed down to it here.
import type { SourceRequest } from '../../contract/backtest-request';
import { noteSignals, recogniseSignals } from '../../research/trials';
import { exportedSignals, type Signals, type SignalSource } from '../../simulation/signals';
import { modelSource } from '../../simulation/sources/model';
import { openStrategy } from '../../simulation/strategy';
import { expectBars } from '../../workspace/bar-files';
import { loadMarket, readDataset } from '../../workspace/datasets';
import { readWithJoins } from '../../workspace/joins';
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
    case 'rule': {
      const { ruleSource } = await import('../../simulation/sources/rule');
      const { scannedFor } = await import('../../workspace/scanned-rules');
      const dataset = await readWithJoins(workspace, request.dataset, [request.rule]);
      return ruleSource(request.rule, dataset, given, await scannedFor(workspace, dataset, request.rule));
    }
    case 'positions': {
      const { positionsFileSource } = await import('../../simulation/sources/positions-file');
      return positionsFileSource({
        ...request,
        dataset: await readDataset(workspace, request.dataset),
        given,
        recognise: (record, rows, traded) => recogniseSignals(workspace, record, rows, traded),
      });
    }
  }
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
