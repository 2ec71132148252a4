import { z } from 'zod';
import { forwardEvent } from './forward-events';
import { text } from './messages/text';

/** One point of a run's learning curves. */
export const trainingPoint = z.object({
  step: z.number(),
  /** The mean of the reward that the agent learns from, since the last point, in standard deviations of a bar's move. */
  reward: z.number(),
  /** Of the action probabilities, in nats: 1.0986 is a pure guess. Null for an agent that draws no actions. */
  entropy: z.number().nullable(),
  /** Net profit in money at real costs; null when the validation range is empty. */
  validationProfit: z.number().nullable(),
  stepsPerSecond: z.number(),
  /** PPO's. How far a round's updates had moved the policy by their last epoch, in nats. */
  approxKl: z.number().optional(),
  /** PPO's. The fraction of steps whose probability ratio was outside the clip range by then. */
  clipFraction: z.number().optional(),
  /** PPO's. 1 − the variance of the critic's error / that of the returns. */
  explainedVariance: z.number().optional(),
});
export type TrainingPoint = z.infer<typeof trainingPoint>;
/** The part of a point that the agent reports itself. */
export type Readings = Omit<TrainingPoint, 'step' | 'validationProfit' | 'stepsPerSecond'>;

/** A training fault that the curves show, in plain words, with what to try. */
export const diagnosis = z.object({
  fault: z.enum([
    'stopped-trading',
    'stuck-long',
    'stuck-short',
    'churning',
    'overfitting',
    'unstable-updates',
    'poor-critic',
  ]),
  finding: text,
  advice: text,
});
export type Diagnosis = z.infer<typeof diagnosis>;

export const progress = z.object({
  /** What the job is doing, as a label: "Reading", "Training". */
  stage: z.string(),
  /** Of this stage, from 0 to 1; null when unknown. */
  fraction: z.number().nullable(),
  secondsLeft: z.number().optional(),
  /** What a training runs on. */
  backend: z.string().optional(),
  /** Set when the curves have gained a point. */
  point: trainingPoint.optional(),
  /** Set when a job of several runs begins one, so that the points until now are another's. */
  restartsCurves: z.boolean().optional(),
  /** Sent with each point: the faults that hold now. */
  diagnoses: z.array(diagnosis).optional(),
  /** Set when a forward test has something to tell. */
  event: forwardEvent.optional(),
});
export type Progress = z.infer<typeof progress>;

/** How long work talks to whoever asked for it. */
export interface Monitor {
  report(progress: Progress): void;
  /** Long loops must yield to the event loop now and then, or they never hear it. */
  signal: AbortSignal;
}
