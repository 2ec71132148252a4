import type { NextSteps } from '../../contract/scan';
import { describeStep, endingSentence, NEXT_STEPS_TITLE, TRIALS_NOTE } from '../next-steps';
import { type Html, html } from './html';
import { aside, section } from './page';

export function nextStepsSection(ending: NextSteps): Html {
  // prettier-ignore
  const steps = ending.steps.map(describeStep).map(({ label, why, commands }) =>
    html`<li><strong>${label}.</strong> ${why}${commands.map((command) => html`<br /><code>${command}</code>`)}</li>`);
  // prettier-ignore
  return section(NEXT_STEPS_TITLE, html`<p>${endingSentence(ending)}</p><ul>${steps}</ul>`, aside(TRIALS_NOTE));
}
