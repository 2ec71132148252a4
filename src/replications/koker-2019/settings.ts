import { RRL_SETTINGS } from '../../agents/rrl/settings';
import { fraction } from '../../contract/setting-fields';
import { inGroup, type Settings, type ValuesOf } from '../../contract/settings';

const { epochs, initialTheta } = RRL_SETTINGS;

// prettier-ignore
export const KOKER_SETTINGS = {
  epochs, initialTheta,

  publishedFee: inGroup('shaping')("The post's fee", fraction(0, 10), 0.0025,
    'Charged on each change of position, in standard deviations of a price change.'),
};

export type KokerSettings = Settings & ValuesOf<typeof KOKER_SETTINGS>;
