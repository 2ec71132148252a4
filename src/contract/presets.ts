import { z } from 'zod';
import type { Settings } from './settings';

interface Preset {
  summary: string;
  /** Shown wherever the preset is chosen. */
  caution?: string;
  settings: Partial<Settings>;
}

export const PRESETS = {
  default: { summary: 'A3C with an LSTM, on a recipe that keeps learning under real costs.', settings: {} },
  'paper-9': {
    summary: 'Architecture 9 of Ponomarev et al., with their settings.',
    caution: 'With these settings the agent usually stops trading for good once there is a fee.',
    settings: { dropout: 0.5, lstm: 64, denseValue: 32, gamma: 0.8, entropy: 0.01, feeWarmup: 0, trainingFee: 16 },
  },
} satisfies Record<string, Preset>;

export type PresetName = keyof typeof PRESETS;
const names = Object.keys(PRESETS) as [PresetName, ...PresetName[]];
export const presetName = z.enum(names, `the presets are ${names.join(', ')}`);
export const presetOf = (name: PresetName): Preset => PRESETS[name];
