// What to try after a study that did not pass. No step lowers a cost, and none reads a bar that the study tested on.
import { catalogue } from '../../agents/registry';
import { hasCode, UserError } from '../../contract/errors';
import type { Monitor } from '../../contract/events';
import type { Result } from '../../contract/operations';
import {
  bestPaying,
  clearestFinding,
  type Finding,
  type NextStep,
  pays,
  scanResult,
  type ScanResult,
} from '../../contract/scan';
import { DAY, formatInterval, HOUR, MINUTE } from '../../contract/time';
import { formulaOfFeature } from '../../features/catalogue';
import { cachedValue } from '../../workspace/cache';
import { readDataset } from '../../workspace/datasets';
import { marketKey } from '../../workspace/markets';
import { hashOf } from '../../workspace/hash';
import { formulasKey } from '../../workspace/joins';
import { findResampled } from '../../workspace/resampled';
import { openStudy } from '../study/open-study';
import { noteRules } from './note-rules';
import { planScan } from './plan-scan';
import { scanBars, type ScanPlan } from './scan';

/** Raised when the same bars give another scan, so that cached ones are made again. */
const METHOD_VERSION = 1;
const LONGER_BARS = [MINUTE, 15 * MINUTE, HOUR, 4 * HOUR, DAY];
/** Longer bars must be this many times as long to matter, and this many must be left. */
const [LEAST_STRETCH, FEWEST_LONGER] = [4, 1000];

type Study = Result<'showStudy'>;
type Recipe = { dataset: string; preset: string; settings: Record<string, unknown> };

async function cachedScan(workspace: string, plan: ScanPlan, monitor: Monitor): Promise<ScanResult | null> {
  const { dataset, accounting, inputs, end } = plan;
  const subject = [dataset.name, marketKey(dataset), dataset.simulated, dataset.leaks, accounting, end];
  const formulas = inputs.map(({ formula }) => formula);
  const key = hashOf(['scan', METHOD_VERSION, subject, formulas, formulasKey(dataset, formulas)]);
  try {
    return await cachedValue(workspace, key, scanResult, () => scanBars(plan, monitor));
  } catch (error) {
    if (hasCode(error, 'too-few-to-scan') || hasCode(error, 'prices-never-move')) return null;
    throw error;
  }
}

async function onLongerBars(workspace: string, recipe: Recipe): Promise<NextStep | null> {
  const source = await readDataset(workspace, recipe.dataset);
  const { interval, bars, first, last } = source;
  const own = interval ?? (1000 * (Date.parse(last.time) - Date.parse(first.time))) / bars;
  const length = LONGER_BARS.find((length) => length >= LEAST_STRETCH * own && length % (interval ?? 1) === 0);
  if (!length || (bars * own) / length < FEWEST_LONGER) return null;
  const { gap } = recipe.settings;
  return {
    code: 'longer-bars',
    ...recipe,
    // A gap counts bars, and is to last as long as it did.
    settings: { ...recipe.settings, ...(typeof gap === 'number' && { gap: Math.ceil((gap * own) / length) }) },
    interval: formatInterval(length),
    longer: await findResampled(workspace, source, length),
  };
}

async function nextStepsOf(workspace: string, study: Study, monitor: Monitor): Promise<Study['nextSteps']> {
  const { dataset, market, plans } = (await openStudy(workspace, study.name)).input;
  const { folds, candidates, byFold, accounting, accountSettings: account, layout } = study;
  // Every later fold chose its settings on bars that an earlier one tested on, as a new study would.
  const [{ chosen }] = byFold;
  const { preset, settings } = candidates[chosen];

  const usual = planScan({ settings: account }, dataset, market);
  const used = plans[0][chosen].features.map(formulaOfFeature);
  const feature = used.filter((formula) => !usual.inputs.some((one) => one.formula === formula));
  const end = Math.min(usual.end, folds[0].validation.end);
  const { inputs } = planScan({ settings: account, feature }, dataset, market);
  const scan = await cachedScan(workspace, { ...usual, accounting, inputs, end }, monitor);
  if (scan) await noteRules(workspace, dataset, scan);

  // Trials that were declared go with every step, as the costs do.
  const again = { dataset: dataset.name, preset, settings: { ...settings, ...account, ...layout } };
  // A test of power runs a study many times, so it takes the same ranges in one fold and with one seed.
  const once = Object.entries(again.settings).filter(([key]) => key !== 'folds' && key !== 'seeds');
  const sound = scan?.findings.filter(({ doubt, breakEvenCost }) => !doubt && breakEvenCost > 0) ?? [];
  const worthTrying = (findings: Finding[]) => bestPaying(findings) ?? clearestFinding(findings);
  const lead = worthTrying(sound);
  const unused = worthTrying(sound.filter(({ formula }) => !used.includes(formula)));
  const steps: (NextStep | false | null | undefined)[] = [
    scan && {
      code: 'scan',
      dataset: dataset.name,
      settings: account,
      feature,
      to: scan.range.to,
    },
    scan &&
      lead && {
        code: 'backtest-rule',
        dataset: dataset.name,
        settings: account,
        rule: lead.rule,
        from: scan.range.to,
        pays: pays(lead),
      },
    unused &&
      catalogue.reads(preset, 'features') && {
        code: 'study-input',
        ...again,
        input: unused.input,
        feature: [unused.formula],
      },
    await onLongerBars(workspace, again),
    { code: 'power', ...again, settings: Object.fromEntries(once) },
  ];
  return { scan, steps: steps.filter((step) => !!step) };
}

/** A study whose bars are gone is still shown, without them. */
export async function withNextSteps(workspace: string, study: Study, monitor: Monitor): Promise<Study> {
  if (!study.finished || study.verdict === 'edge' || study.accounting.portfolio) return study;
  try {
    return { ...study, nextSteps: await nextStepsOf(workspace, study, monitor) };
  } catch (error) {
    if (error instanceof UserError) return study;
    throw error;
  }
}
