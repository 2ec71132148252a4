// What a plan's agent cannot see of its account while it learns. A run is never blind to something in silence.
import type { Agent } from '../agents/agent';
import { pathSettings } from '../contract/catalogue';
import { UserError } from '../contract/errors';
import { type Message, message } from '../contract/messages';
import { hasStops } from '../contract/stops';
import type { Resolved } from '../simulation/resolve';

/**
 * An agent that cannot see a stop still trades under it, and is validated under it, so it is only noted. One that cannot
 * learn from a reward would learn from another, so it is refused.
 * @param isChosen no preset was named, and this one was taken in place of the default
 */
export function trainingNotes(agent: Agent, preset: string, { settings, accounting }: Resolved, isChosen: boolean) {
  const keys = pathSettings(settings);
  const notes: Message[] = isChosen ? [message('preset-chosen', { preset, keys })] : [];
  if (!agent.stepsAccount) {
    if (keys.includes('reward')) throw new UserError('reward-needs-account', { preset, reward: `${settings.reward}` });
    if (keys.length > 0) notes.push(message('trained-without-stops', { preset, keys }));
    const [lots, impact] = [Boolean(accounting.lot), Boolean(accounting.costs.impact)];
    if (lots || impact) notes.push(message('trained-on-full-positions', { preset, lots, impact }));
  }
  if (accounting.portfolio && !agent.panelSolver) notes.push(message('trained-member-by-member', { preset }));
  if (accounting.portfolio && agent.stepsAccount && hasStops(accounting))
    notes.push(message('trained-with-other-stops', { preset }));
  if (accounting.compound) notes.push(message('trained-without-compounding'));
  return notes;
}
