import type { ScanMessages } from '../../contract/messages/scan';
import { counted, plural, quoted } from '../format';
import type { Wording } from './wording';

export const SCAN: Wording<ScanMessages> = {
  'not-for-scan': ({ key }) => `A scan trains nothing, so the setting ${key} can do nothing here.`,
  'too-few-to-scan': ({ bars, needed }) =>
    `Only ${counted(bars, 'bar')} come before the test ranges, and a scan needs ${needed}. Import more history.`,
  'too-short-for-power': ({ days, needed }) =>
    `The test bars cover ${counted(days, 'day')}, and no edge can pass on fewer than ${needed}. Import more history.`,
  'power-costs-assumed': () =>
    "These costs are assumed, and were taken as yours. A real study passes only once you state your broker's.",
  'power-ignores-columns': ({ columns }) =>
    `The edges are planted in the prices, so this does not say whether an edge in the ${plural(columns.length, 'column')} ${quoted(columns)} would be found.`,
  'picked-on-test-bars': ({ formula, until, begins, setting }) =>
    `A scan found ${formula} on the bars before ${until}, so a test from ${begins} would flatter it. Leave it out, or ${setting === 'split' ? `set split so that the test begins at ${until} or later` : `set testFrom to ${until}, with no testShare`}.`,
  'rule-from-scan': ({ until }) =>
    `A scan chose this rule on the bars before ${until}, so only later bars are out of sample.`,
};
