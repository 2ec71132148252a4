import { PATH_PRESET } from '../../contract/catalogue';
import type { FrontEnd } from '../../contract/messages/text';
import type { TrainingMessages } from '../../contract/messages/training';
import { counted, fixed, grouped, listed, percent } from '../format';
import { EXPORT_LABELS } from '../labels';
import type { Wording } from './wording';

const gib = (bytes: number): string => `${fixed(bytes / 2 ** 30, 1)} GiB`;

const DAMAGE = {
  design: 'its design is not one that its agent makes',
  size: 'its weights do not fit its network',
  weights: 'not all its weights are numbers',
};

const STUCK =
  'It has learned which way the training range went, not when to trade. Train on a span that both rises and falls.';
const ADVICE = {
  'stopped-trading':
    "If nothing in these bars beats the costs, that is the right answer. Check the costs, or try longer bars or more features. With a paper's preset, try the default one.",
  'stuck-long': STUCK,
  'stuck-short': STUCK,
  churning: 'Raise the training fee so that it trades less, set a confidence threshold, or use longer bars.',
  overfitting:
    'The weights that did best on validation are the ones kept. Try more bars, fewer steps or fewer features.',
  'unstable-updates': 'Lower the learning rate, or use fewer update epochs.',
  'poor-critic': 'The policy is learning from wrong advantages. Lower the learning rate or the discount.',
};

const pathPreset = (frontEnd: FrontEnd): string =>
  ({ cli: `--preset ${PATH_PRESET}`, window: `the preset ${PATH_PRESET}`, library: `preset: '${PATH_PRESET}'` })[
    frontEnd
  ];

const PATH_WORDS: Record<string, string> = {
  stopLoss: 'a stop loss',
  takeProfit: 'a take profit',
  trailingStop: 'a trailing stop',
  reward: 'this reward',
};
const pathWords = (keys: string[]): string =>
  listed(
    keys.map((key) => PATH_WORDS[key]),
    Infinity,
    'or',
  );

export const TRAINING: Wording<TrainingMessages> = {
  'unknown-setting': ({ key }, frontEnd) =>
    `There is no setting "${key}".${frontEnd !== 'window' ? ' "holdout settings" lists them.' : ''}`,
  'bad-setting': ({ key, expects, given }) => `The setting ${key} must be ${expects}, not ${given}.`,
  'unknown-preset': ({ preset, known }) => `There is no preset "${preset}". The presets are ${known.join(', ')}.`,
  'setting-unused': ({ key, preset }) => `The setting ${key} does nothing in the preset ${preset}.`,
  'setting-for-study': ({ key }) => `The setting ${key} is for a study, not a single run.`,
  'preset-not-for-study': ({ preset }) => `${preset} has a split of its own, so a study cannot use it.`,
  'gru-needs-tensorflow': (_, frontEnd) =>
    `Only TensorFlow trains a GRU. Set ${{ cli: 'backend=tensorflow', window: 'Back end to tensorflow', library: "backend: 'tensorflow'" }[frontEnd]}.`,
  'penalty-needs-state-critic': (_, frontEnd) =>
    `The repetition penalty depends on the sampled actions, so only A3C can learn from it. Set ${{ cli: 'critic=state', window: 'Critic to state', library: "critic: 'state'" }[frontEnd]}, or the penalty to 0.`,
  'reward-needs-account': ({ preset, reward }, frontEnd) =>
    `The preset ${preset} cannot learn from the ${reward} reward, which depends on the account's path. Use ${pathPreset(frontEnd)}, or the profit reward.`,
  'too-many-inputs': ({ depth, inputs }) =>
    `A lookback (depth) of ${depth} bars makes ${grouped(inputs)} inputs, which is too many. Use a shorter one, or fewer features.`,
  'too-many-for-ridge': ({ inputs, most }) =>
    `Ridge takes at most ${grouped(most)} inputs, and these are ${grouped(inputs)}. Use fewer features.`,
  'too-many-epochs': ({ epochs, expects }) =>
    `The setting steps comes to ${grouped(epochs)} epochs, which must be ${expects}.`,
  'initial-weights-count': ({ given, needed }) =>
    `The setting initialTheta has ${given} numbers, but needs ${needed}: a bias, a weight for each input, and the weight of the last position.`,

  'training-range-short': ({ bars, of, needed }) =>
    `The training range is too short: it has ${grouped(bars)} of the dataset's ${grouped(of)} bars, and needs at least ${needed}.`,
  'prices-never-move': () => 'Prices never move in the training range, so there is nothing to learn.',
  'run-too-large': ({ limit, needed, most }) =>
    limit === 'machine'
      ? `This run needs about ${gib(needed)} of memory, and this machine has ${gib(most)}. Use longer bars or fewer features.`
      : `This run needs about ${gib(needed)} of working memory, and the most is ${gib(most)}. Use a smaller network, a shorter lookback or rollout, or fewer workers.`,
  'kernels-wrong': ({ kernels, v8 }) =>
    `The numerical routines gave wrong results in their check at start (${kernels.join(', ')}, on V8 ${v8}), so nothing was computed. Reinstall Holdout, or run it on another version of Node.`,
  'out-of-working-memory': () =>
    'This run needs over 4 GiB of working memory. Use fewer workers, features or threads, or a shorter rollout.',
  'tensorboard-unavailable': () => "A TensorBoard log needs TensorFlow's native library, which this machine lacks.",

  'cannot-train-further': ({ model, isEnsemble }) =>
    `"${model}" cannot be trained further: ${isEnsemble ? 'it is an ensemble' : 'its agent always starts afresh'}.`,
  'parent-keeps-preset': ({ model, preset }) =>
    `"${model}" keeps its own preset, ${preset}, when it is trained further.`,
  'parent-keeps-setting': ({ key }) => `The setting ${key} cannot change when a model is trained further.`,
  'parent-other-interval': ({ model, dataset }) =>
    `"${model}" learned on bars of another length than those of "${dataset}".`,
  'split-for-new-bars': ({ added, each }) =>
    `The dataset has ${counted(added, 'bar')} that the earlier model never had. Training takes the old bars and the first ${grouped(added - 2 * each)} of these, validation the next ${grouped(each)}, and the test the last ${grouped(each)}.`,
  'too-few-new-bars': ({ added, needed }) =>
    `Training does not reach the ${counted(added, 'new bar')}, since it takes ${needed} to make three ranges. Append more, or set the split yourself.`,
  'parent-has-seen': ({ model, range, begins, until }) =>
    `The ${range} range would begin at ${begins}, but "${model}" has seen up to ${until}. Move the split later, or use newer bars.`,

  diverged: ({ step, learningRate }, frontEnd) =>
    `Training diverged by step ${grouped(step)}: the weights blew up. Lower ${frontEnd !== 'window' ? 'learningRate' : 'the learning rate'} from ${learningRate}.`,
  'no-sharpe-ratio': ({ epoch }) =>
    `At epoch ${epoch} the trader holds nothing, so it has no Sharpe ratio to maximise.`,
  'training-thread-ended': () => 'A training thread ended before its work was done. Resume the run.',
  'run-name-taken': ({ name }, frontEnd) =>
    `An unfinished run is called "${name}". Resume it, ${frontEnd === 'cli' ? 'choose another name, or replace it with --force' : 'or choose another name'}.`,
  'run-paused': () => 'Paused.',
  'saved-despite': ({ cause, model, kept }) =>
    `${cause} ${kept === 'model' ? 'The model is' : 'Its best weights before that are'} saved as "${model}".`,

  'preset-chosen': ({ preset, keys }, frontEnd) =>
    `The preset is ${preset}, because the default agent cannot learn with ${pathWords(keys)}.` +
    (keys.includes('reward')
      ? ''
      : ` PPO needs a stronger edge. To train the default agent without stops and test it with them, ${{ cli: 'give --preset default', window: 'choose the preset default', library: "give preset: 'default'" }[frontEnd]}.`),
  'trained-without-stops': ({ preset, keys }, frontEnd) =>
    `The preset ${preset} cannot see ${pathWords(keys)} while it learns. Validation and every result do obey the stops. To learn with them, use ${pathPreset(frontEnd)}.`,
  'trained-with-other-stops': ({ preset }) =>
    `While it learns, the preset ${preset} hears of each stop and may enter again one bar later. In the portfolio it does not: a stopped member stays flat until its weight is 0 or changes side. Every result is of the portfolio.`,
  'trained-on-full-positions': ({ preset, lots, impact }, frontEnd) =>
    `While it learns, the preset ${preset} ${listed([...(lots ? ['does not round positions to lots'] : []), ...(impact ? ["pays impact at a full position's rate on every order"] : [])])}. ` +
    `Validation and every result use the true account. To learn on it too, use ${pathPreset(frontEnd)}.`,
  'trained-without-compounding': () =>
    'While it learns, an agent sizes positions by the starting capital. Validation and every result do compound.',
  'stopped-trading': ({ range, trades }) =>
    trades === 0
      ? `The agent has stopped trading: it made no trades in the ${range} range.`
      : `The agent has almost stopped trading: it made ${counted(trades, 'trade')} in the ${range} range, and its mean position is under 2%.`,
  'stuck-on-side': ({ range, side }) =>
    `The agent is stuck ${side}: it holds that side through nearly all of the ${range} range.`,
  churning: ({ range, costsOverGross }) =>
    `The agent is churning: in the ${range} range, costs come to ${percent(costsOverGross, 0)} of its gross profit.`,
  overfitting: () =>
    'The agent is overfitting: its training profit has gone on rising while its validation profit has fallen.',
  'kept-flat': () =>
    'The model stays flat: on the validation range, its weights did not earn two standard errors more than no trade.',
  'unstable-updates': ({ approxKl, clipFraction }) =>
    `The updates are too large: the approximate KL divergence reached ${fixed(approxKl, 3)}, with ${percent(clipFraction, 0)} of the steps clipped.`,
  'poor-critic': ({ explainedVariance }) =>
    `The critic predicts returns worse than a constant would: its explained variance is ${fixed(explainedVariance, 2)}.`,
  'fault-advice': ({ fault }) => ADVICE[fault],

  'unknown-agent': ({ agent }) =>
    `The model's agent, "${agent}", is not one that this Holdout has. It is damaged, or a later version made it.`,
  'damaged-member': ({ part }) => `The model is damaged: ${DAMAGE[part]}.`,
  'export-refused': ({ model, format, reason }) =>
    `"${model}" cannot be exported as ${EXPORT_LABELS[format]}. ${reason}`,
  'export-mixed-ensemble': () => 'Its members are of different agents. Export it as .holdout.',
  'export-unsupported': ({ agent, instead }) =>
    `This format cannot hold its agent, ${agent}. Export it as ${EXPORT_LABELS[instead]}.`,

  'experiment-too-short': ({ dataset, from, to }) =>
    `The experiment needs nine months of bars, and "${dataset}" runs from ${from} to ${to}.`,
};
