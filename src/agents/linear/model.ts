import type { ModelKind } from '../agent';
import { exporters } from './export';
import { fits, type TraderDesign, traderDesign, TraderPolicy } from './policy';

export const traderModel: ModelKind<TraderDesign> = {
  design: traderDesign,
  fits,
  createPolicy: TraderPolicy.create,
  attribution:
    'How far the position that it aims at moves when the input is held at its training mean. It trades only when it is outside a band round that aim.',
  exporters,
};
