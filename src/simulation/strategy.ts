// A model set up to trade one dataset: its inputs checked, and its settings and costs resolved.
import { catalogue, checkMember, checkSettings } from '../agents/registry';
import type { Dataset } from '../contract/datasets';
import { UserError } from '../contract/errors';
import { joinedFor } from '../contract/joins';
import type { Member } from '../contract/members';
import type { Text } from '../contract/messages';
import type { Model, ModelInfo, OpenedModel } from '../contract/models';
import type { PolicySettings, Settings } from '../contract/settings';
import { columnsRead } from '../features/catalogue';
import { checkFeatures } from '../features/table';
import type { Rows } from '../market/ranges';
import { readVersions } from '../workspace/datasets';
import { withNewestJoins } from '../workspace/joins';
import { readModel } from '../workspace/models';
import type { Store } from '../workspace/store';
import { originalOf, withStoredCosts, type DatasetVersions, versionsOf } from './dataset-versions';
import { changesFromStored, changesSince } from './dataset-changes';
import { type Resolved, resolveSettings } from './resolve';

/** As much of a model as it takes to trade with it. */
interface TradableModel {
  info: Pick<ModelInfo, 'settings' | 'accounting' | 'features' | 'weightsHash'> & Partial<Pick<ModelInfo, 'dataset'>>;
  members: Member[];
}

/** A model, a dataset that has its inputs, and the settings that it trades with. */
export interface Strategy extends Resolved {
  model: TradableModel;
  dataset: Dataset;
  /** The settings that shape decisions, and not only the account. */
  policySettings: PolicySettings & Pick<Settings, 'backend'>;
  /** In a study, the pass covers only its fold's bars, and decisions are indexed from the first of them. */
  rows?: Rows;
}

export function refuseTrainingSettings(given: Record<string, unknown>): void {
  for (const key of Object.keys(checkSettings(given))) {
    if (!catalogue.isAccountSetting(key) && key !== 'backend' && key !== 'threads') {
      throw new UserError('training-setting', { key });
    }
  }
}

export function createStrategy(model: TradableModel, bars: Dataset, given: Record<string, unknown> = {}): Strategy {
  // A study's dataset has the joins of all its candidates.
  const dataset = joinedFor(bars, columnsRead(model.info.features));
  refuseTrainingSettings(given);
  model.members.forEach(checkMember);
  checkFeatures(model.info.features, dataset.columns, dataset.bars);
  const resolved = resolveSettings({ given, model: model.info, instrument: dataset.instrument, dataset });
  const policySettings = {
    // Asked for afterwards, long-only cuts the ledger and not the decisions, as it would for a file of them.
    longOnly: model.info.accounting.longOnly,
    confidence: resolved.settings.confidence,
    // The kernels run every model, and far faster, so TensorFlow does only when asked.
    backend: resolved.sources.backend === 'given' ? resolved.settings.backend : 'simd',
  };
  return { ...resolved, model, dataset, policySettings };
}

/** The first release did not record which costs a model took from its dataset. Those follow the dataset when it is edited. */
function withoutOutdated({ accounting, settings }: Model, { original, current }: DatasetVersions): Model['settings'] {
  if (accounting.stated) return settings;
  const [before, now] = [original, current].map(({ instrument: { costs, multiplier } }): Model['settings'] => ({
    multiplier,
    ...Object.fromEntries(Object.entries(costs).map(([cost, value]) => [`costs.${cost}`, value])),
  }));
  const isOutdated = (key: string): boolean =>
    key in before && before[key] === settings[key] && now[key] !== before[key];
  return Object.fromEntries(Object.entries(settings).filter(([key]) => !isOutdated(key)));
}

/** A dataset with what a stored model reads of others, as those are today. */
export const withJoinsOf = (workspace: Store, dataset: Dataset, { features, madeOn }: ModelInfo): Promise<Dataset> =>
  withNewestJoins(workspace, dataset, columnsRead(features), madeOn?.joins);

type StoredModel = TradableModel & { info: Model };
export type OpenedStrategy = Strategy & { model: { info: OpenedModel } };

function opened(model: StoredModel, strategy: Strategy, warnings: Text[], name = model.info.dataset.name) {
  const { info } = model;
  return { ...strategy, model: { ...model, info: { ...info, dataset: { ...info.dataset, name }, warnings } } };
}

/** With no dataset named it is as it was made. A named one is taken as it is today. Its warnings tell of any difference. */
export async function openStrategy(
  workspace: string,
  { settings: given, ...request }: { model: string; dataset?: string; settings?: Record<string, unknown> },
): Promise<OpenedStrategy> {
  const model = await readModel(workspace, request.model);
  const { info } = model;
  if (request.dataset === undefined) {
    const versions = await versionsOf(workspace, info);
    const strategy = createStrategy(model, versions.original, given);
    return opened(
      model,
      { ...strategy, ...withStoredCosts(strategy, info.accounting, given) },
      changesSince(versions, 'model', info.name),
    );
  }
  const history = await readVersions(workspace, request.dataset);
  return strategyOn(model, await withJoinsOf(workspace, history[0], info), history, given);
}

/**
 * A model on a dataset as that is today.
 * @param history every version of it, among which the model's own bars may be
 */
export function strategyOn(
  model: StoredModel,
  current: Dataset,
  history: Dataset[],
  given?: Record<string, unknown>,
): OpenedStrategy {
  const { info } = model;
  const own = history.find(({ hash }) => hash === info.dataset.hash);
  if (!own) return opened(model, createStrategy(model, current, given), []);
  const original = originalOf(info, own);
  // It is still the model's own dataset, though it may have been renamed and extended.
  const onCurrent = {
    ...model,
    info: { ...info, dataset: current, settings: withoutOutdated(info, { original, current }) },
  };
  const strategy = createStrategy(onCurrent, current, given);
  // What is given now is no news to whoever gave it.
  const before = withStoredCosts(createStrategy(model, original, given), info.accounting, given).accounting;
  return opened(model, strategy, changesFromStored({ original, current }, before, strategy.accounting), current.name);
}
