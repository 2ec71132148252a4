// The two tasks that a run's threads share out: learning, and evaluating checkpoints.
import type { Learner, RoundTraining, TrainingState } from '../agents/agent';
import { agentOf, createPolicy } from '../agents/registry';
import { evaluate } from './evaluation';
import type { TaskHandler } from './thread-pool';

export const LEARN = 0;
export const EVALUATE = 1;

export interface SharedRunState {
  training: TrainingState;
  /** The first round to learn, the one to stop before, and the epoch. */
  rounds: Float64Array;
  /** Weights waiting to be evaluated, each with room for its result. */
  slots: { weights: Float64Array; result: Float64Array }[];
}

/** Sets up one thread, which finds the agent by the name in the design. */
export async function joinRun({ training, rounds, slots }: SharedRunState) {
  const learner: Learner = await (agentOf(training.design).training as RoundTraining).join(training);
  const policy = await createPolicy(training.design);
  const handler: TaskHandler = (task, part) => {
    if (task === LEARN) learner.learn(part, rounds[0], rounds[1], rounds[2]);
    else evaluate(training, policy, slots[part].weights, slots[part].result);
  };
  return { handler, learner };
}
