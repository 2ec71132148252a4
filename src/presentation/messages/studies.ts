import type { FrontEnd } from '../../contract/messages';
import type { StudiesMessages } from '../../contract/messages/studies';
import { counted } from '../format';
import { VERDICTS } from '../labels';
import { rivalsSentence } from '../rivals';
import type { Wording } from './wording';

const atRandom = (frontEnd: FrontEnd): string =>
  frontEnd !== 'window' ? 'Set samples' : 'Set “Method” to “At random”';

export const STUDIES: Wording<StudiesMessages> = {
  'not-for-study': ({ key }) =>
    key === 'split'
      ? 'A study makes its own ranges. Set folds and testShare in place of split.'
      : 'A study writes no TensorBoard log.',
  'too-many-runs': ({ runs, most }) =>
    `This study has ${runs} runs, and the most is ${most}. Use fewer folds, seeds or settings.`,
  'too-few-test-bars': ({ bars, folds }) => `${bars} test bars are too few for ${folds} folds.`,
  'gaps-too-long': ({ gap, bars }) => `Two gaps of ${gap} bars leave too few of the ${bars} before the first test.`,
  'cannot-vary': ({ key }) => `A study cannot vary ${key}: its folds share one account and one design.`,
  'bad-vary': ({ text }) => `What to vary is written KEY=A,B,C or KEY=LOW..HIGH, not "${text}".`,
  'bad-axis': ({ key, problem }, frontEnd) =>
    ({
      empty: `No value is given for ${key}.`,
      range: `A range of ${key} needs a random search. ${atRandom(frontEnd)}, or list the values.`,
      twice: `The setting ${key} is given twice.`,
      unused: `The setting ${key} does nothing in the agents of this study.`,
    })[problem],
  'grid-too-large': ({ most }, frontEnd) => `The grid has over ${most} points. ${atRandom(frontEnd)}.`,
  'other-study': ({ name, isFinished }, frontEnd) =>
    `There is already another study called "${name}". ` +
    (frontEnd === 'cli'
      ? `${isFinished ? 'Choose' : 'Finish it with "studies resume", choose'} another name, or replace it with --force.`
      : `${isFinished ? 'Choose' : 'Resume it, or choose'} another name.`),
  'study-unfinished': ({ name }) => `The study "${name}" is not finished. Resume it first.`,
  'fold-diverged': ({ fold }, frontEnd) =>
    `Training diverged in fold ${fold} with every setting tried. Lower ${frontEnd !== 'window' ? 'learningRate' : 'the learning rate'}.`,
  'study-thread-ended': () => "A study's thread ended before its run was done.",
  'study-run-lost'({ name, path, isMissing, isFinished }) {
    const resume = isMissing ? 'Resume the study' : `Delete ${path} and resume the study`;
    return `A run of the study "${name}" is ${isMissing ? 'missing' : 'damaged'}. ${isFinished ? 'Delete the study and run it again' : resume}.`;
  },
  'rivals-compared': rivalsSentence,
  'judged-by-older': ({ minSharpe }) =>
    `An older Holdout first judged this study, and its verdict may have been another. It is judged again by stricter tests: of its prices and inputs, by days with a position, and counting trials on other instruments. No edge now needs stated costs, 30 trades, and a Sharpe ratio shown to be under ${minSharpe}, where it was 1.`,
  'verdict-changed'({ was, trials, minSharpe, isEdited }) {
    const reasons = [
      trials[0] !== trials[1] && `it was judged after ${counted(trials[0], 'trial')}, and there are now ${trials[1]}`,
      minSharpe[0] !== minSharpe[1] && `minSharpe was ${minSharpe[0]}, and is now ${minSharpe[1]}`,
      isEdited && "the dataset's jumps, or its mark as simulated, have been edited",
    ].filter(Boolean);
    return `This was "${VERDICTS[was]}" when the study finished: ${reasons.join('; ') || "Holdout's tests have changed since"}.`;
  },
};
