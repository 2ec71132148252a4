import type { RefitMessages } from '../../contract/messages/refit';
import { counted, grouped, listed, quoted } from '../format';
import type { Wording } from './wording';

export const REFIT: Wording<RefitMessages> = {
  'no-refit-source': ({ name }) => `There is no study or model called "${name}".`,
  'refit-source-unclear': ({ name }) =>
    `A study and an unrelated model are both called "${name}". Say which with --kind study or --kind model.`,
  'cannot-refit': ({ model, reason }) =>
    `The model "${model}" cannot be refitted. ` +
    {
      stopped: 'Its run was stopped early, so its test result is not that of its settings. Resume it first.',
      published: 'Its agent repeats a source as published, which needs a test range. Use the preset rrl.',
      'trained-further': "It was trained further from another model's weights, so its settings alone do not make it.",
      untested: 'It has no test range, so there is no result for a refit to carry. Train it with one, or run a study.',
      'study-gone':
        'It is the last fold of a study that is not in this workspace. Run the study again, and refit that.',
    }[reason],
  'refit-bars-replaced': ({ dataset, name }, frontEnd) =>
    `The bars now in "${dataset}" do not continue those that "${name}" was made on. ` +
    `${frontEnd === 'cli' ? 'Name it with --dataset' : 'Choose it as the dataset'} to learn from them all the same.`,
  'refit-too-few-bars': ({ bars, needed, isCut }) =>
    `That leaves ${counted(bars, 'bar')} to train on, and ${grouped(needed)} are needed. ${isCut ? 'Give a later time.' : 'Use more history.'}`,
  'refit-diverged': () => 'Training diverged on these bars with every setting of the recipe, so no model was saved.',
  'refit-other-market': ({ dataset, tested }) =>
    dataset === tested
      ? `"${dataset}" now holds other prices, or bars of another length`
      : `it learned from "${dataset}", and the test was on "${tested}"`,
  'refit-other-bars': ({ dataset }) => `the bars in "${dataset}" are not those that were tested`,
  'refit-less-history': ({ bars, fewest }) =>
    `it learned from ${counted(bars, 'bar')}, and each tested model had at least ${grouped(fewest)}`,
  'refit-members-changed': ({ added, dropped }) =>
    [added.length > 0 && `${quoted(added)} added`, dropped.length > 0 && `${quoted(dropped)} dropped`]
      .filter(Boolean)
      .join(', and '),
  'refit-member-edited': ({ symbol, edit }) => `${symbol}: ${edit}`,
  'refit-audit-edited': () => "the dataset's jumps, or its mark as simulated, have been edited since the test",
  'refit-differs': ({ kind, name, differences }) =>
    `This is not what the ${kind} "${name}" tested: ${listed(differences, 6)}.`,
  'refit-flat': ({ bars }) =>
    `This model took no position on the last ${counted(bars, 'bar')} that it learned from, so do not expect the profit of its record. A later refit may trade again.`,
  'refit-in-sample': ({ kind, name, from, to }) =>
    `This model was refitted on ${from} to ${to}, so its profit there is in sample and is not its result. Go by the verdict that it carries from the ${kind} "${name}", or by later bars.`,
};
