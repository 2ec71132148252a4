// Every agent, and the only way to reach one. A new agent is a folder and a line in AGENTS.
import { Catalogue } from '../contract/catalogue';
import { asGiven } from '../contract/checked';
import { UserError } from '../contract/errors';
import type { Design, Member } from '../contract/members';
import type { ModelInfo } from '../contract/models';
import { fromText } from '../contract/setting-fields';
import type { Setting, Settings } from '../contract/settings';
import { koker } from '../replications/koker-2019/agent';
import { ponomarev } from '../replications/ponomarev-2019/agent';
import { a3c } from './a3c/agent';
import type { Agent } from './agent';
import { lstmRrl } from './lstm-rrl/agent';
import type { AgentPolicy } from './policy';
import { ppo } from './ppo/agent';
import { portfolio } from './portfolio/agent';
import { qLearning } from './q-learning/agent';
import { ridge } from './ridge/agent';
import { rrl } from './rrl/agent';

// prettier-ignore
export const AGENTS: Agent[] = [
  lstmRrl,
  portfolio,
  ridge,
  qLearning,
  a3c,
  ppo,
  rrl,
  koker,
  ponomarev,
];

export const catalogue = new Catalogue(AGENTS);

function readSetting(key: string, setting: Setting, typed: unknown) {
  try {
    const value = fromText(setting, typed);
    return { value, parsed: setting.schema.safeParse(value) };
  } catch (error) {
    throw error instanceof UserError ? new UserError('setting-unread', { key, cause: error.reason }) : error;
  }
}

/** With each value that was typed as text read. */
export function checkSettings(given: Record<string, unknown>): Partial<Settings> {
  const checked = Object.entries(given).map(([key, typed]) => {
    const setting = catalogue.setting(key);
    const { value, parsed } = readSetting(key, setting, typed);
    if (!parsed.success) throw new UserError('bad-setting', { key, expects: setting.expects, given: asGiven(value) });
    return [key, parsed.data];
  });
  return Object.fromEntries(checked);
}

/** The agent that trains a run: the one that it names, or that a changed setting selects, or else its preset's. */
export function agentFor(run: { agent?: string; preset: string; settings: Record<string, unknown> }): Agent {
  const { agent, preset, settings } = run;
  if (agent !== undefined) return agentOf({ agent });
  const isSelected = ({ selectedBy }: Agent): boolean =>
    selectedBy !== undefined &&
    catalogue.reads(preset, selectedBy.key) &&
    settings[selectedBy.key] === selectedBy.value &&
    selectedBy.value !== catalogue.presetValue(preset, selectedBy.key);
  return AGENTS.find(isSelected) ?? catalogue.preset(preset).agent;
}

/** The agent that knows what a member's weights mean. */
export function agentOf(design: Design): Agent {
  const agent = AGENTS.find(({ name }) => name === design.agent);
  if (!agent) throw new UserError('unknown-agent', { agent: design.agent });
  return agent;
}

/** A model file can say anything, and kernels trust their sizes. */
export function checkMember({ design, scaler, weights }: Member): void {
  const { model } = agentOf(design);
  if (!model.design.safeParse(design).success) throw new UserError('damaged-member', { part: 'design' });
  if (!model.fits(design, scaler.length, weights.length)) throw new UserError('damaged-member', { part: 'size' });
  if (!weights.every(Number.isFinite)) throw new UserError('damaged-member', { part: 'weights' });
}

/** For a model that comes from outside the workspace. */
export function checkModel<Model extends { info: Pick<ModelInfo, 'preset' | 'settings'>; members: Member[] }>(
  model: Model,
): Model {
  model.members.forEach(checkMember);
  catalogue.preset(model.info.preset);
  checkSettings(model.info.settings);
  return model;
}

export const createPolicy = async (design: Design, backend: Settings['backend'] = 'simd'): Promise<AgentPolicy> =>
  agentOf(design).model.createPolicy(design, backend);
