// What an agent must define.
import type { z } from 'zod';
import type { AgentInfo } from '../contract/catalogue';
import type { Monitor, Readings } from '../contract/events';
import type { Design, Member, Scale, Weights } from '../contract/members';
import type { ModelInfo } from '../contract/models';
import type { AccountConfig } from '../contract/results';
import type { Setting, SettingKey, Settings, SettingSource } from '../contract/settings';
import type { Exporters } from '../export/formats';
import type { FeatureTable } from '../features/table';
import type { Basket, Market } from '../market/bars';
import type { Rows } from '../market/ranges';
import type { BasketAccount } from '../trading/portfolio/allocation';
import type { AgentPolicy } from './policy';

export interface Agent<Own extends Settings = Settings, OwnDesign extends Design = Design> extends AgentInfo<Setting> {
  /** A value of a setting that hands a run to this agent, whichever preset it began from. */
  selectedBy?: { key: SettingKey; value: unknown };
  /** It learns by trading an account, so it sees what depends on a path. The others read a table of payoffs. */
  stepsAccount?: boolean;
  /** Its inputs, if it does not read the `features` setting. */
  features?: string[];
  /** Inputs that it has whatever that setting says. They are made of returns, so it goes without them where prices reach zero. */
  needs?: string[];
  /** Refuses settings that do not go together, and fits the length of the run to the training range. */
  plan?(settings: Own, sources: Record<SettingKey, SettingSource>, size: DataSize): Own;
  /** False where one seed gives other weights each time. */
  isRepeatable?(settings: Own): boolean;
  /** Only `Resources` where the solver does it all. */
  training: RoundTraining<Own> | DirectTraining<Own> | Resources<Own>;
  /**
   * A last stage, after any rounds, which needs no checkpoints. It is given the one that the rounds kept, and returns a function
   * that fits a range. That is called for the training range, to score the run on validation, and then for both together.
   */
  solver?(input: SolverInput<Own>, learned: Learned | null): Promise<(rows: Rows) => Learned<OwnDesign>>;
  /** A solver that sees all of a basket's members at each time. To it, one instrument is a basket of one. */
  panelSolver?(input: PanelInput<Own>): (rows: Rows) => Learned;
  model: ModelKind<OwnDesign>;
}

/** A basket, which ends where the test range begins. */
export interface PanelInput<Own extends Settings = Settings> {
  settings: Own;
  market: Market & { basket: Basket };
  account: BasketAccount;
  /** The count of features, and a member's. Each table is made when it is asked for, since all may not fit at once. */
  width: number;
  featuresOf(member: number): FeatureTable;
}

export interface DataSize {
  features: number;
  trainBars: number;
}

/** What a trained member is, and what can be done with one. */
export interface ModelKind<OwnDesign extends Design = Design> {
  /** Checks a stored design, whose `agent` has already led here. */
  design: z.ZodType<OwnDesign>;
  /** Whether a design takes this many features and weights. */
  fits(design: OwnDesign, features: number, weights: number): boolean;
  createPolicy(design: OwnDesign, backend: Settings['backend']): AgentPolicy | Promise<AgentPolicy>;
  /** What the effect of an input measures, in a sentence for the Why panel. */
  attribution: string;
  exporters: Exporters<OwnDesign>;
}

/** What a run needs of the machine. */
interface Resources<Own extends Settings> {
  /** How many threads it can use. */
  threadsFor(settings: Own): number;
  /** Roughly, the WebAssembly memory that it would take. */
  arenaBytes(settings: Own, size: DataSize, threads: number): number;
}

/** Training in one call, on one thread. It has no checkpoints, so it cannot be paused. */
export interface DirectTraining<Own extends Settings = Settings> extends Resources<Own> {
  fit(
    input: { settings: Own; market: Market; features: string[]; train: Rows; test: Rows },
    monitor: Monitor,
  ): Promise<{ member: Member } & Pick<ModelInfo, 'backend' | 'published'>>;
}

/** Training round by round. The trainer adds threads, learning curves, checkpoint selection and resuming. */
export interface RoundTraining<Own extends Settings = Settings> extends Resources<Own> {
  prepare(input: TrainingInput<Own>, threads: number): TrainingState;
  /** Called once on each thread. */
  join(training: TrainingState): Promise<Learner>;
  /** For an agent that may have no flat checkpoint: these weights, made to stay flat. Then they too compete on validation. */
  flatten?(design: Design, weights: Weights): Weights;
}

/** What an agent learns from. The market ends where the test range begins. */
export interface TrainingInput<Own extends Settings = Settings> {
  settings: Own;
  market: Market;
  account: AccountConfig;
  features: FeatureTable;
  train: Rows;
  validation: Rows;
  /** A finished model's weights, to train further. */
  startFrom: Weights | null;
}

export interface SolverInput<Own extends Settings = Settings> extends TrainingInput<Own> {
  /** Of the features. */
  names: string[];
  scaler: Scale[];
}

export type Learned<Own extends Design = Design> = Omit<Member<Own>, 'scaler'>;

/** A training under way. It is plain data, and whatever changes is in shared memory, so that threads can be sent it. */
export interface TrainingState<Own extends Settings = Settings> extends TrainingInput<Own> {
  design: Design;
  rounds: number;
  stepsPerRound: number;
  /** How many rounds may pass before the threads must synchronise. */
  roundsAtOnce: number;
  /** How many times a round's parts are done and combined. Once, unless it says. */
  epochs?: number;
  /** The pieces of a round that can run side by side. */
  parts: number;
  /** The standard deviation of a full position's profit in a bar, in money. */
  barDeviation: number;
  /** The weights that compete on validation. */
  candidates: Weights[];
  /** All that a resumed run needs. */
  state: Weights[];
}

/** One thread's view of a training. */
export interface Learner {
  /** What it runs on, for the user to read. */
  backend: string;
  /** Does one part of the rounds from `first` up to `end`. */
  learn(part: number, first: number, end: number, epoch: number): void;
  /** Runs on one thread, once every part is done. Returns false if the weights have diverged. */
  combine(round: number): boolean;
  /** Means since the last call. The reward is the one that it learns from. */
  takeMetrics(): Readings;
}
