import type { ForwardMessages } from '../../contract/messages/forward';
import { SECOND } from '../../contract/time';
import { counted, grouped, plural, quoted, signed, timeSpan } from '../format';
import { VERDICTS } from '../labels';
import { describeHoldings, describePosition } from '../positions';
import type { Wording } from './wording';

export const FORWARD: Wording<ForwardMessages> = {
  'forward-needs-one': () => 'Name one model, or give --study NAME, or give --rule with --dataset.',
  'forward-needs-bars': ({ dataset }) =>
    `"${dataset}" holds single trades, and a forward test decides bars. Resample the trades when you import them.`,
  'forward-rule-refits': () => 'A rule learns nothing, so it cannot be refitted.',
  'forward-refit-every': ({ given }) =>
    `"${given}" is no period for refits. Give at least one bar, such as 12h, 30d or 4w, or give "never".`,
  'forward-recipe-lost': ({ model }) =>
    `The model "${model}" has been deleted, renamed or replaced since the test began, so its recipe cannot be read.`,
  'forward-bad-webhook': () => 'A webhook is a whole address that begins with https:// or http://.',
  'forward-bad-folder': ({ folder, problem }) =>
    problem === 'missing'
      ? `There is no folder ${folder} to watch.`
      : `The dataset is downloaded, and the test fetches its bars itself. Leave out the folder ${folder}.`,
  'forward-stopped': ({ name }, frontEnd) =>
    `The forward test "${name}" is stopped. ${frontEnd === 'cli' ? 'Take it up again with "forward resume"' : 'Resume it first'}.`,
  'forward-not-stopped': ({ name }) => `The forward test "${name}" is still going. Stop it before you delete it.`,

  'forward-other-bars': ({ dataset, time }) =>
    `"${dataset}" no longer holds the prices that the test saw at ${time}. Put those bars back, or start a new test.`,
  'forward-jump': ({ dataset, symbol, time, kind }, frontEnd) =>
    `${symbol ?? `"${dataset}"`} may have had a ${kind} at ${time}, and the test waits there so that it counts no false gain or loss. Adjust for it, or mark it as a real move, ${frontEnd === 'cli' ? `with "datasets edit": --confirm, --split, --roll or --drop` : 'on the Data screen'}.`,
  'forward-file-refused': ({ file, cause }) => `${file} was not added, and is read again when it changes. ${cause}`,

  'forward-standing'(fields) {
    if (!('bars' in fields))
      return fields.standing === 'none'
        ? 'No new bar has come yet. The account is flat until the first one closes.'
        : 'Its source has no usable record out of sample, so there is no range to hold the profit against.';
    const { standing, amount, currency, low, high, bars, hasLeft } = fields;
    const meaning = {
      inside: hasLeft
        ? 'It has been outside, and coming back does not undo that.'
        : 'That does not confirm an edge: it only means that nothing speaks against the record yet.',
      below: 'It is doing worse than its record allows for. Take the record as no longer a guide.',
      above: 'That is better than its record allows for. Check the prices and the costs before you believe it.',
    }[standing];
    return `After ${counted(bars, 'bar')} the net profit is ${signed(amount)} ${currency}, ${standing} the expected range of ${signed(low)} to ${signed(high)}. ${meaning}`;
  },
  'forward-left-range': ({ side, time }) =>
    `The profit went ${side} its expected range at ${time}. A strategy that is as good as its record does so about one year in twenty.`,
  'forward-unusual-inputs': ({ inputs, since }) =>
    `Since ${since}, ${plural(inputs.length, 'the input', 'the inputs')} ${quoted(inputs, 3)} ${plural(inputs.length, 'has', 'have')} been outside the range that the model was trained on. Its record says nothing of such bars.`,
  'forward-stale': ({ age }) =>
    `The feed is stale: the last bar closed ${timeSpan(age * SECOND)} ago. Unless the market is on holiday, check the source of the bars.`,
  'forward-members-absent': ({ symbols }) =>
    `No bars have come lately for ${quoted(symbols, 5)}. Until they do, the account holds ${plural(symbols.length, 'it', 'them')} at the last price.`,
  'forward-awaited': ({ names }) =>
    `The next decision waits for the ${plural(names.length, 'bar', 'bars')} of ${quoted(names, 5)}, for at most 15 minutes.`,
  'forward-unfunded': () =>
    "The dataset's funding rates end before its bars, so the test is paying no funding. Add the new rates before you add the bars.",
  'forward-foreign': () =>
    'Another user or machine began this test, so the app does not follow it. If you trust its feed and its webhook, resume it here.',
  'forward-recovered': () => 'New bars are being decided again.',
  'forward-ruined': () => 'The account has lost its capital, and trades no more.',
  'forward-refitted': ({ until }) => `The model was refitted on the bars up to ${until}.`,
  'forward-refit-failed': ({ cause }) => `The last refit failed, so the model before it goes on. ${cause}`,
  'forward-webhook-failed': ({ cause, status }) =>
    `The webhook has not taken the latest events, and they will be sent again. ${cause ?? `It answered ${status}.`}`,
  'forward-position': ({ time, late, now }) => {
    const wanted =
      'members' in now
        ? `${describeHoldings(now.members)}, with ${counted(now.changed, 'weight')} changed`
        : describePosition(now.position, now.weight);
    return `${wanted}, from the close of the bar of ${time}.${late ? ' This decision is late.' : ''}`;
  },

  'forward-source-verdict': ({ kind, verdict }) =>
    verdict === null
      ? `At the start, the ${kind} had no result out of sample.`
      : `At the start, the ${kind}'s verdict was "${VERDICTS[verdict]}".`,
  'forward-last-fold': ({ model }) =>
    `"${model}" learned only up to its study's last fold. To follow a model that has learned from all the bars, follow the study.`,
  'forward-costs-assumed': () =>
    "Some of its costs are assumed, and not your broker's. They stay as they were at the start.",
  'forward-other-terms': () =>
    'The dataset, the costs, the sizing or the confidence are not those of the record that the model carries, so it has no expected range.',
  'forward-in-sample': ({ until }) =>
    `The model learned from bars up to ${until}, which is after the start. Until then its result is in sample, and no test.`,
  'forward-late': ({ late, bars }) =>
    `${grouped(late)} of ${counted(bars, 'decision')} ${plural(late, 'was', 'were')} made late, when the outcome could be known. Only the profit of the others is a forward result.`,
  'forward-unfunded-bars': ({ count }) =>
    `${counted(count, 'bar')} came with no funding rates. The profit leaves out what was due for ${plural(count, 'it', 'them')}.`,
  'forward-revised': ({ count }) =>
    `${counted(count, 'bar')} changed, or came, after being decided. The journal keeps what was seen at the time.`,
  'forward-one-of-many': ({ count }) =>
    `This workspace has ${count} forward tests. The best of several looks better than it is.`,
  'forward-bars-ahead': () =>
    "The bars are stamped later than this machine's clock, so no decision can be shown to be on time. Check the dataset's time zone, and the clock.",
};
