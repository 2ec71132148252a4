import { checkSettings } from '../agents/registry';
import type { paperOperations } from '../contract/paper';
import { refuseBasket } from '../market/basket';
import { ARCHITECTURES, experimentSettings, trainArchitectures } from '../replications/ponomarev-2019/experiment';
import { tableRow } from '../replications/ponomarev-2019/table';
import { readDataset } from '../workspace/datasets';
import { loadMarket } from '../workspace/markets';
import { modelNameToStore, refuseTakenModelName } from '../workspace/models';
import { fitName } from '../contract/names';
import { runBacktest } from '../simulation/backtest';
import { modelSource } from '../simulation/sources/model';
import { openStrategy } from '../simulation/strategy';
import type { Context, Handlers } from './handler';
import { judgeBacktest } from '../research/judge';
import { resolveSettings } from '../simulation/resolve';
import { trainModel } from './training/train-model';

async function rowOf(model: string, settings: Record<string, unknown>, { workspace }: Context) {
  const { paperFee, ...ourSettings } = settings;
  const strategy = await openStrategy(workspace, { model, settings: ourSettings });
  refuseBasket(strategy.dataset);
  const { info } = strategy.model;
  const market = await loadMarket(workspace, strategy.dataset);
  const source = modelSource(info, strategy);
  const series = await source.signalsOn(market, workspace);

  const { test } = info.ranges;
  const backtest = test && runBacktest({ source, market, series }, { ranges: [{ ...test, name: 'test' }] });
  const [judgement] = backtest ? await judgeBacktest(workspace, backtest) : [];
  const fee = (paperFee === undefined ? strategy.settings : checkSettings({ paperFee })).paperFee as number | null;
  const { name: dataset, simulated } = strategy.dataset;
  return {
    model,
    preset: info.preset,
    suspect: judgement?.verdict === 'suspect' ? judgement.summary : undefined,
    dataset,
    simulated,
    steps: info.steps,
    ...tableRow(market, series.positions, info.ranges, strategy.accounting, fee),
    warnings: info.warnings,
  };
}

async function tableOf(models: string[], settings: Record<string, unknown>, context: Context) {
  const rows = [];
  for (const model of models) {
    context.report({ stage: 'Making the table', fraction: rows.length / models.length });
    rows.push(await rowOf(model, settings, context));
  }
  return { rows };
}

export const handlers: Handlers<typeof paperOperations> = {
  paperTable: ({ models, settings }, context) => tableOf(models, settings, context),

  async paperExperiment({ name, force, settings: given, ...input }, context) {
    const dataset = await readDataset(context.workspace, input.dataset);
    refuseBasket(dataset);
    const { accounting } = resolveSettings({ given, instrument: dataset.instrument, dataset });
    const settings = { ...experimentSettings(dataset, accounting), ...given };
    const nameOf = (preset: string): string =>
      modelNameToStore(context.workspace, fitName(name ?? dataset.name, `-${preset}`));
    for (const model of ARCHITECTURES.map(nameOf)) if (!force) refuseTakenModelName(context.workspace, model);

    const models = await trainArchitectures(context, (preset, report) =>
      trainModel({ dataset: dataset.name, name: nameOf(preset), preset, settings, force }, { ...context, report }),
    );
    return tableOf(
      models.map(({ name }) => name),
      {},
      context,
    );
  },
};
