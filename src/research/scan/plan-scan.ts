// A request for a scan, resolved: its inputs, its costs, and the last bar that it may read.
import { catalogue, checkSettings } from '../../agents/registry';
import { DEFAULT_PRESET } from '../../contract/catalogue';
import type { Dataset } from '../../contract/datasets';
import { UserError } from '../../contract/errors';
import type { Input } from '../../contract/operations';
import { featureNames } from '../../features/catalogue';
import { scopeOf } from '../../features/formula/compile';
import type { Market } from '../../market/bars';
import { parseTime } from '../../market/clock';
import { firstRowFrom, splitRows } from '../../market/ranges';
import { resolveSettings } from '../../simulation/resolve';
import { withAddedFeatures } from '../../training/plan';
import { sharesFrom, walkForward } from '../study/folds';
import { scanInputs } from './inputs';
import { FEWEST_SCANNED, type ScanPlan } from './scan';

/** Costs, inputs, and what moves a test range. */
const bearsOnScan = (key: string): boolean =>
  catalogue.isAccountSetting(key) || catalogue.setting(key).group === 'study' || key === 'features' || key === 'split';

/** Before the test range of a training and of a study: with these settings, and with none. */
function endOfTraining(market: Market, dataset: Dataset, given: Record<string, unknown>): number {
  const {
    bars: { time },
    dateShift,
  } = market;
  if (time.length < 2 * FEWEST_SCANNED) return time.length >> 1;
  const ends = [given, {}].flatMap((own) => {
    const resolved = resolveSettings({ given: own, instrument: dataset.instrument, dataset });
    const settings = { ...resolved.settings, ...sharesFrom(market, resolved) };
    return [
      splitRows(time, settings.split, dateShift).validation.end,
      walkForward(time.length, settings)[0].validation.end,
    ];
  });
  return Math.min(...ends);
}

export function planScan(request: Omit<Input<'scan'>, 'dataset'>, dataset: Dataset, market: Market): ScanPlan {
  const { settings: given, feature, to } = request;
  if (dataset.lowest !== undefined) throw new UserError('needs-prices-above-zero', { what: 'scan' });
  const key = Object.keys(checkSettings(given)).find((key) => !bearsOnScan(key));
  if (key) throw new UserError('not-for-scan', { key });

  const own = given.features ?? catalogue.presetValue(DEFAULT_PRESET, 'features');
  const features = dataset.columns.length > 0 ? `${own},columns` : own;
  const all = withAddedFeatures({ settings: { features } }, feature, dataset).features as string;
  const until = to === undefined ? Infinity : parseTime(to) - (to.includes(':') ? 0 : (market.dateShift ?? 0));
  return {
    ...{ dataset, market },
    accounting: resolveSettings({ given, instrument: dataset.instrument, dataset }).accounting,
    inputs: scanInputs(featureNames(all, dataset.columns, scopeOf(dataset)), dataset.columns),
    end: Math.min(endOfTraining(market, dataset, given), firstRowFrom(market.bars.time, until)),
  };
}
