// A scan in words: its sentence, and its findings as rows.
import { joinedIn } from '../contract/joins';
import {
  bestPaying,
  clearestFinding,
  type Finding,
  type FindingDoubt,
  marginOf,
  pays,
  type Scan,
} from '../contract/scan';
import { DAY, HOUR, MINUTE, SECOND } from '../contract/time';
import { counted, fixed, grouped, listed, signed, significant } from './format';
import type { Cell, Panel } from './panels';
import { formatRange } from './times';
import { FALSE_PRICES } from './verdict/doubts';

type Figures = Omit<Scan, 'warnings'>;

/** A fraction, in basis points. */
const inPoints = (cost: number): string => significant(10_000 * cost, Math.abs(cost) < 0.001 ? 2 : 3);

const UNITS = Object.entries({ day: DAY, hour: HOUR, minute: MINUTE, second: SECOND });

/** "4 hours". Daily bars skip weekends, and ticks have no length, so those are counted. */
export function horizonText(bars: number, interval: number | null): string {
  if (interval === null) return counted(bars, 'tick');
  if (interval >= DAY) return counted(bars, interval === DAY ? 'day' : 'bar');
  const [unit, length] = UNITS.find(([, length]) => (bars * interval) % length === 0) ?? ['bar', interval];
  return counted((bars * interval) / length, unit);
}

/** "1 to 4 hours", "8 hours to 3 days" */
function horizonsText(horizons: number[], interval: number | null): string {
  const [first, last] = [horizons[0], horizons[horizons.length - 1]].map((bars) => horizonText(bars, interval));
  const [count, unit] = first.split(' ');
  return first === last ? first : `${last.includes(unit) ? count : first} to ${last}`;
}

const paysClearly = (finding: Finding): boolean => marginOf(finding) > 2;

function stability({ stable, halves, t }: Finding): string {
  if (stable) return 'in both halves';
  return `mostly in the ${Math.sign(t) * (halves[0] - halves[1]) > 0 ? 'earlier' : 'later'} half`;
}

function effect({ input, pattern, t, horizons }: Finding, { dataset }: Figures): string {
  const over = `over ${horizonsText(horizons, dataset.interval)}`;
  if (pattern) return `The price ${pattern === 'trend' ? 'trends' : 'reverses'} ${over} (by the input ${input})`;
  return `A high value of ${input} comes before a ${t > 0 ? 'rise' : 'fall'} ${over}`;
}

export function doubtText(doubt: FindingDoubt): string {
  switch (doubt.code) {
    case 'look-ahead':
      if (joinedIn(doubt.column))
        return `${doubt.column.trim()} appears to know later prices. Check the time zone of each dataset, and whether its times mark a bar's open or its close.`;
      return `The column "${doubt.column}" appears to know later prices. Shift it so that each row holds only what was known at that bar's close.`;
    case 'false-prices':
      return `It rests on prices that cannot be traded at. ${FALSE_PRICES[doubt.kind].join('. ')}`;
    case 'implausible':
      return `Its annual Sharpe ratio of ${fixed(doubt.sharpe, 1)} is beyond what real markets give. Check the input for look-ahead, and the prices against another source.`;
    case 'fragile':
      return 'It is gone if orders fill one bar late, as a bounce between bid and ask or a late time stamp would be.';
  }
}

const DOUBT_LABELS: Record<FindingDoubt['code'], string> = {
  'look-ahead': 'Suspect: sees ahead',
  'false-prices': 'Suspect: false prices',
  implausible: 'Suspect: too good',
  fragile: 'Gone a bar late',
};

const costText = ({ cost, accounting }: Figures): string =>
  `you pay ${inPoints(cost)}${accounting.assumed.length > 0 ? ' (assumed)' : ''}`;

/** What the scan found, in a few sentences. */
export function scanSentence(scan: Figures): string {
  const lead = clearestFinding(scan.findings);
  if (!lead) {
    return `No input foretells the price better than luck would in ${counted(scan.tests, 'test')}. An edge with an annual Sharpe ratio under about ${significant(scan.smallestSharpe, 2)} could still be there, unseen. So could a larger one that no single input shows.`;
  }
  if (lead.doubt)
    return `Nothing here can be taken for an edge. ${effect(lead, scan)}, but do not trust that. ${doubtText(lead.doubt)}`;

  const told = (finding: Finding): string => {
    const { breakEvenCost, cost } = finding;
    const worth =
      breakEvenCost > 0
        ? `pays below about ${inPoints(breakEvenCost)} bp a fill; ${costText({ ...scan, cost })}`
        : 'does not pay even with free fills';
    return `${effect(finding, scan)}, ${stability(finding)}; ${worth}.`;
  };
  const paying = pays(lead) ? lead : bestPaying(scan.findings);
  const other = paying && paying !== lead ? `Another finding may cover your costs. ${told(paying)} ` : '';
  const outlook = paying
    ? `${other}${paysClearly(paying) ? 'That is' : 'That margin is within luck, and is'} on the bars that chose it, so test it on later ones.`
    : 'No finding covers your costs.';
  const doubted = [
    ...new Set(scan.findings.flatMap(({ doubt, input }) => (doubt && doubt.code !== 'fragile' ? [input] : []))),
  ];
  const warning = doubted.length > 0 ? ` Do not trust what it shows for ${listed(doubted, 3)}.` : '';
  return `${told(lead)} ${outlook}${warning}`;
}

export const describeScan = ({ range, inputs, tests, threshold }: Figures): string =>
  `${grouped(range.end - range.start)} training bars, ${formatRange(range)}. ${counted(inputs.length, 'input')} make ${counted(tests, 'test')}, so a finding needs a t beyond ±${fixed(threshold, 2)}. Later bars are kept for testing. A basis point (bp) is 0.01%.`;

export const signedT = (t: number): string => signed(t, (value) => fixed(value, 1));

function outcome(finding: Finding): Cell {
  const { doubt } = finding;
  if (doubt)
    return {
      text: DOUBT_LABELS[doubt.code],
      help: doubtText(doubt),
      tone: doubt.code === 'fragile' ? 'muted' : 'loss',
    };
  if (!pays(finding)) return { text: 'Under your costs' };
  return paysClearly(finding)
    ? { text: 'Covers your costs', tone: 'gain' }
    : { text: 'May cover your costs', help: 'The margin is within luck.' };
}

/** A row for each of `scan.findings`, in their order. */
export const findingsTable = (scan: Figures): NonNullable<Panel['table']> => ({
  words: 3,
  headings: [
    { text: 'Input' },
    { text: 'Outcome' },
    { text: 'Shows', help: 'Whether it is clear of luck in each half of the scanned bars alone.' },
    { text: 'Horizon' },
    { text: 't', help: 'Standard errors from zero. Above 0, a high value of the input comes before a rise.' },
    { text: 'Halves', help: 'The t in the earlier and in the later half of the scanned bars.' },
    {
      text: 'Break-even, bp',
      help: 'The cost of a fill at which its rule made nothing on the scanned bars, with one standard error.',
    },
    { text: 'You pay', help: 'The fee, slippage, impact and half of the spread of one of its fills, in basis points.' },
  ],
  rows: scan.findings.map((finding) => [
    { text: finding.input },
    outcome(finding),
    { text: stability(finding) },
    { text: horizonText(finding.horizon, scan.dataset.interval) },
    { text: signedT(finding.t) },
    { text: finding.halves.map(signedT).join(', ') },
    { text: [finding.breakEvenCost, finding.breakEvenError].map((cost) => fixed(10_000 * cost, 2)).join(' ± ') },
    { text: fixed(10_000 * finding.cost, 2) },
  ]),
});
