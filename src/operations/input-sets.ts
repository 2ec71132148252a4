import { hasCode } from '../contract/errors';
import type { inputSetOperations } from '../contract/input-sets';
import { type Fields, message } from '../contract/messages';
import { featureNames } from '../features/catalogue';
import { scopeOf } from '../features/formula/compile';
import { INDICATOR_SETS } from '../features/indicator-sets';
import { readDataset } from '../workspace/datasets';
import type { Handlers } from './handler';

const BUILT_IN_SETS = {
  scaled: { label: 'Scaled price and volume', help: 'Returns, trends, volume and the clock, in units of volatility' },
  ohlcv: { label: 'Price and volume', help: 'Returns, trends, volatility, volume and the time of day' },
  orderflow: { label: 'Order flow', help: 'The inputs of the A3C paper, from an order log or trades with a side' },
  columns: { label: 'All imported columns', help: 'Every extra column of the dataset' },
};

export const handlers: Handlers<typeof inputSetOperations> = {
  async listInputSets(input, { workspace }) {
    const dataset = await readDataset(workspace, input.dataset);
    return [...Object.entries(BUILT_IN_SETS), ...INDICATOR_SETS].map(([name, { label, help }]) => {
      const set = { name, label, help, isFormulas: INDICATOR_SETS.has(name) };
      try {
        return { ...set, members: featureNames(name, dataset.columns, scopeOf(dataset)), refusal: null };
      } catch (error) {
        if (hasCode(error, 'feature-not-in-dataset'))
          return { ...set, members: [], refusal: message('set-lacks-columns') };
        if (!hasCode(error, 'bad-formula')) throw error;
        return { ...set, members: [], refusal: (error.reason.fields as Fields['bad-formula']).mistake };
      }
    });
  },
};
