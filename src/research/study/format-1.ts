// The migration of a study of format 1, which stored its request and some defaults in place of its plans.
import { catalogue } from '../../agents/registry';
import type { Dataset } from '../../contract/datasets';
import type { Candidate, StudyDesign } from '../../contract/studies';
import { featureNames, orderFlowNames } from '../../features/catalogue';
import { OHLCV_FEATURES } from '../../features/ohlcv';
import { resolveSettings, withCostsOf } from '../../simulation/resolve';
import type { Split } from '../../simulation/split';
import { agentOfFormat1, fitToData, type Plan } from '../../training/plan';
import { hashOf } from '../../workspace/hash';
import type { StoredStudy } from '../../workspace/studies';
import { rowsOf } from './runs';

/** What the defaults and `ohlcv` stood for when the study began. */
interface Pinned {
  settings: Record<string, unknown>;
  ohlcv: string[];
}

// The earliest studies have none.
// prettier-ignore
const pinnedOf = ({ preset, pinned }: Candidate & { pinned?: unknown }): Pinned => (pinned as Pinned | undefined) ?? {
  settings: preset === 'default' ? { dense: 32, units: 32, sparsity: 2.5, weightDecay: 0.02 } : {},
  ohlcv: [
    'return', 'range', 'upperWick', 'lowerWick', 'trend4', 'trend16', 'trend64', 'trend256', 'jump', 'jump16', 'flow',
    'flow16', 'volatility16', 'volatility256', 'volume', 'volume16', 'volume256',
    ...[24, 12, 8, 6, 4, 1].flatMap((hours) => [`sin${hours}h`, `cos${hours}h`]),
  ],
};

/** What the rest of the defaults were in the first release. */
function unpinnedOf(preset: string, { accounting }: StudyDesign, { columns }: Dataset, { train }: Split) {
  const { fill, capital, quantity, longOnly } = accounting;
  const isPaper = preset.startsWith('paper-');
  const features = isPaper && orderFlowNames(columns).length > 0 ? 'orderflow' : 'ohlcv';
  const steps = isPaper ? 5e7 : Math.min(8e6, Math.max(2e5, 100 * (train.end - train.start)));
  const run = { features, schedule: 'lockstep', backend: 'simd', ...(preset !== 'rrl' && { steps }) };
  return { ...run, fill, capital, quantity, longOnly, confidence: 0 };
}

/** The `rrl` preset then learned from whole passes. */
const presetOf = (name: string) =>
  name === 'rrl' ? { learningRate: 0.02, feeWarmup: 0.25 } : catalogue.findPreset(name)?.settings;

/** By fold, and then by candidate. */
export const plansOfFormat1 = (design: StudyDesign, dataset: Dataset): Plan[][] =>
  design.folds.map((fold) =>
    design.candidates.map((candidate) => {
      const [{ preset }, pinned, split] = [candidate, pinnedOf(candidate), rowsOf(fold, 0)];
      const given = { ...unpinnedOf(preset, design, dataset, split), ...pinned.settings, ...candidate.settings };
      const layers = { given, preset: presetOf(preset), instrument: dataset.instrument, dataset };
      const draft = { ...withCostsOf(resolveSettings(layers), design.accounting), preset, split, lineage: null };
      const features = featureNames(given.features, dataset.columns).filter(
        (name) => !Object.hasOwn(OHLCV_FEATURES, name) || pinned.ohlcv.includes(name),
      );
      return fitToData({ ...draft, agent: agentOfFormat1(draft), features });
    }),
  );

/** The key that the log of trials knows it by. */
export function trialKeyOfFormat1({ design, createdAt }: StoredStudy): string {
  const { dataset, candidates, accounting, folds, seeds } = design;
  const sorted = candidates.map(({ preset, settings, pinned }) => [
    preset,
    Object.entries(settings).sort(),
    ...(pinned ? [pinned] : []),
  ]);
  const isRepeatable = candidates.every(({ settings }) => settings.schedule !== 'async');
  return hashOf([dataset.key, sorted, accounting, folds, seeds]) + (isRepeatable ? '' : createdAt);
}
