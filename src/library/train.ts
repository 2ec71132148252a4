import { z } from 'zod';
import { UserError } from '../contract/errors';
import { addedFeatures } from '../contract/formulas';
import { presetName } from '../contract/settings';
import { judgeBacktest, markRanges } from '../research/judge';
import { planTraining } from '../research/plan-training';
import { buildModel, fitModel } from '../training/fit';
import { threadsOf } from '../training/plan';
import { heldBars } from './bars';
import {
  judgedOptions,
  monitorOf,
  noticesOf,
  readOptions,
  refuseIfStopped,
  settingsOf,
  trialWarnings,
  worded,
} from './calls';
import { heldModels, issueModel } from './models';
import type { Bars, TrainedModel, TrainOptions } from './types';

export const recipeOptions = { ...judgedOptions, preset: presetName.optional(), feature: addedFeatures };

export const train = worded(async (bars: Bars, given?: TrainOptions): Promise<TrainedModel> => {
  const held = heldBars.open(bars);
  const options = readOptions({ ...recipeOptions, fromModel: z.unknown().optional() }, given);
  const [monitor, settings] = [monitorOf(options), settingsOf(options)];
  if (settings.tensorboard) throw new UserError('setting-needs-workspace', { key: 'tensorboard' });
  const parent = options.fromModel === undefined ? null : heldModels.open(options.fromModel);
  const isOwn = parent?.info.dataset.hash === held.dataset.hash;
  const { dataset, market, plan } = await planTraining(
    held.store,
    held.dataset,
    { ...options, settings },
    parent,
    isOwn,
  );

  const threads = threadsOf(plan, monitor.threads);
  const fitted = await fitModel(plan, market, parent?.members[0] ?? null, { ...monitor, threads });
  if (fitted.diverged) throw fitted.diverged;
  await refuseIfStopped(monitor);

  monitor.report({ stage: 'Backtesting', fraction: null });
  const { model, backtest } = await buildModel(plan, dataset, market, fitted);
  const [judgement] = await judgeBacktest(held.store, backtest);
  markRanges(model.info, judgement, backtest.records[0]);
  const warnings = [...backtest.warnings, ...(plan.trainingNotes ?? []), ...trialWarnings(judgement, settings)];
  return issueModel(model, { ...judgement, warnings: noticesOf(warnings) });
});
