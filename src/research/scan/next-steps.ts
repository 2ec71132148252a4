// What to try after a study that did not pass. No step lowers a cost, and none reads a bar that the study tested on.
import { catalogue } from '../../agents/registry';
import type { Dataset } from '../../contract/datasets';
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
import { readCached, writeCached } from '../../workspace/cache';
import { marketKey } from '../../workspace/datasets';
import { hashOf } from '../../workspace/hash';
import { formulasKey } from '../../workspace/joins';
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
type Settings = Record<string, unknown>;

async function cachedScan(workspace: string, plan: ScanPlan, monitor: Monitor): Promise<ScanResult | null> {
  const { dataset, accounting, inputs, end } = plan;
  const subject = [dataset.name, marketKey(dataset), dataset.simulated, dataset.leaks, accounting, end];
  const formulas = inputs.map(({ formula }) => formula);
  const key = hashOf(['scan', METHOD_VERSION, subject, formulas, formulasKey(dataset, formulas)]);
  const kept = await readCached(workspace, key, ({ manifest }) => scanResult.parse(manifest));
  if (kept) return kept;
  try {
    const scan = await scanBars(plan, monitor);
    await writeCached(workspace, key, scan, {});
    return scan;
  } catch (error) {
    if (hasCode(error, 'too-few-to-scan') || hasCode(error, 'prices-never-move')) return null;
    throw error;
  }
}

function longerInterval({ interval, bars, first, last }: Dataset): number | undefined {
  const own = interval ?? (1000 * (Date.parse(last.time) - Date.parse(first.time))) / bars;
  const longer = LONGER_BARS.find((length) => length >= LEAST_STRETCH * own && length % (interval ?? 1) === 0);
  return longer && (bars * own) / longer >= FEWEST_LONGER ? longer : undefined;
}

const unlessDefault = (settings: Settings): Settings =>
  Object.fromEntries(Object.entries(settings).filter(([key, value]) => value !== catalogue.setting(key).default));

async function nextStepsOf(workspace: string, study: Study, monitor: Monitor): Promise<Study['nextSteps']> {
  const { input, stored } = await openStudy(workspace, study.name);
  const { dataset, market, plans } = input;
  const { folds, seeds, window, candidates, byFold, accounting, accountSettings: account } = study;
  const { chosen } = byFold[byFold.length - 1];
  const { preset, settings: given } = candidates[chosen];
  // Trials that were declared go with every step, as the costs do.
  const settings = { ...given, ...unlessDefault(stored.criteria) };

  const usual = planScan({ settings: account }, dataset, market);
  const used = plans[byFold.length - 1][chosen].features.map(formulaOfFeature);
  const feature = used.filter((formula) => !usual.inputs.some((one) => one.formula === formula));
  const end = Math.min(usual.end, folds[0].validation.end);
  const { inputs } = planScan({ settings: account, feature }, dataset, market);
  const scan = await cachedScan(workspace, { ...usual, accounting, inputs, end }, monitor);
  if (scan) await noteRules(workspace, dataset, scan);

  const recipe = { dataset: dataset.name, preset, settings };
  const design = unlessDefault({ folds: folds.length, seeds: seeds.length, window });
  const again = { ...recipe, settings: { ...settings, ...design } };
  const sound = scan?.findings.filter(({ doubt, breakEvenCost }) => !doubt && breakEvenCost > 0) ?? [];
  const worthTrying = (findings: Finding[]) => bestPaying(findings) ?? clearestFinding(findings);
  const lead = worthTrying(sound);
  const unused = worthTrying(sound.filter(({ formula }) => !used.includes(formula)));
  const interval = longerInterval(dataset);
  const steps: (NextStep | false | null | undefined)[] = [
    scan && {
      code: 'scan',
      dataset: dataset.name,
      settings: account,
      feature,
      to: end < usual.end ? scan.range.to : undefined,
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
    interval !== undefined && { code: 'longer-bars', ...again, interval: formatInterval(interval) },
    { code: 'power', ...recipe },
  ];
  return { scan, steps: steps.filter((step) => !!step) };
}

/** A study whose bars are gone is still shown, without them. */
export async function withNextSteps(workspace: string, study: Study, monitor: Monitor): Promise<Study> {
  if (!study.finished || study.verdict === 'edge') return study;
  try {
    return { ...study, nextSteps: await nextStepsOf(workspace, study, monitor) };
  } catch (error) {
    if (error instanceof UserError) return study;
    throw error;
  }
}
