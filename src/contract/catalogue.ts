// What is known of the agents without running them. The engine has it from the registry, and tells the window.
import { UserError } from './errors';
import { COMMON_SETTINGS, SETTING_GROUPS, type SettingInfo, type SettingKey } from './settings';
import { STOP_KEYS } from './stops';

export const DEFAULT_PRESET = 'default';
const BASKET_PRESET = 'portfolio';
/** It takes the default's place in a run that has `pathSettings`. */
export const PATH_PRESET = 'ppo';

/** The keys of those settings that make a bar's reward depend on the path to it, which no table of payoffs knows. */
export const pathSettings = (settings: Record<SettingKey, unknown>): SettingKey[] => [
  ...STOP_KEYS.filter((key) => settings[key]),
  ...((settings.reward ?? 'profit') === 'profit' ? [] : ['reward']),
];

export interface Preset {
  summary: string;
  /** Shown wherever the preset is chosen. */
  caution?: string;
  settings: Record<SettingKey, unknown>;
}

/** The part of an agent's definition that is plain data. */
export interface AgentInfo<OwnSetting extends SettingInfo = SettingInfo> {
  name: string;
  label: string;
  /** Those that it reads, besides the ones that every agent does. Agents that share a key share its declaration. */
  settings: Record<SettingKey, OwnSetting>;
  /** Settings whose values follow from others unless they are given. */
  derived?: SettingKey[];
  presets: Record<string, Preset>;
  can: { study: boolean; pause: boolean; trainFurther: boolean };
  /** The published source that it follows exactly. */
  replicates?: string;
}

const GROUP_ORDER = Object.keys(SETTING_GROUPS);

/** Looks up settings and presets among the common ones and those of some agents. */
export class Catalogue<Agent extends AgentInfo = AgentInfo> {
  constructor(private readonly agents: readonly Agent[]) {}

  /** Every setting, group by group. */
  get keys(): SettingKey[] {
    const keys = new Set([COMMON_SETTINGS, ...this.agents.map(({ settings }) => settings)].flatMap(Object.keys));
    const rank = (key: SettingKey): number => GROUP_ORDER.indexOf(this.setting(key).group);
    return [...keys].sort((a, b) => rank(a) - rank(b));
  }

  findSetting(key: SettingKey): Agent['settings'][SettingKey] | undefined {
    const holder = [{ settings: COMMON_SETTINGS }, ...this.agents].find(({ settings }) => Object.hasOwn(settings, key));
    return (holder?.settings as Agent['settings'] | undefined)?.[key] as Agent['settings'][SettingKey] | undefined;
  }

  setting(key: SettingKey): Agent['settings'][SettingKey] {
    const setting = this.findSetting(key);
    if (!setting) throw new UserError('unknown-setting', { key });
    return setting;
  }

  /** Whether a run of this agent, or of the preset of this name, reads the setting. */
  reads(run: AgentInfo | string, key: SettingKey): boolean {
    const { settings } = typeof run === 'string' ? this.preset(run).agent : run;
    return this.setting(key).readBy === 'every-agent' || Object.hasOwn(settings, key);
  }

  keysOf(run: AgentInfo | string): SettingKey[] {
    return this.keys.filter((key) => this.reads(run, key));
  }

  /** Settings that say how an account is kept or judged, and so can change after training. */
  isAccountSetting(key: SettingKey): boolean {
    return ['account', 'costs', 'verdict'].includes(this.setting(key).group);
  }

  get presets(): (Preset & { name: string; agent: Agent })[] {
    return this.agents.flatMap((agent) =>
      Object.entries(agent.presets).map(([name, preset]) => ({ ...preset, name, agent })),
    );
  }

  findPreset(name: string) {
    return this.presets.find((preset) => preset.name === name);
  }

  preset(name: string) {
    const preset = this.findPreset(name);
    if (!preset) throw new UserError('unknown-preset', { preset: name, known: this.presets.map(({ name }) => name) });
    return preset;
  }

  /** The preset of a run that names none. A setting that only the default has, such as `critic`, keeps the run there. */
  presetFor(given: Record<SettingKey, unknown>, dataset?: { members?: unknown }): string {
    if (dataset?.members) return BASKET_PRESET;
    const keepsDefault = (key: SettingKey): boolean =>
      this.findSetting(key) !== undefined && this.reads(DEFAULT_PRESET, key) && !this.reads(PATH_PRESET, key);
    return pathSettings(given).length > 0 && !Object.keys(given).some(keepsDefault) ? PATH_PRESET : DEFAULT_PRESET;
  }

  /** The value that a preset gives a setting, or else its default. */
  presetValue(preset: string, key: SettingKey): unknown {
    return this.preset(preset).settings[key] ?? this.setting(key).default;
  }
}
