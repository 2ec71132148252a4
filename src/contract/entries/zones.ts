// Time zones as people type them.
import { z } from 'zod';
import { refusal } from './refusal';
import { plainText } from './numbers';

// prettier-ignore
const SHORT_NAMES: Record<string, string> = {
  UTC: 'UTC', GMT: 'UTC', Z: 'UTC',
  ET: 'America/New_York', CT: 'America/Chicago', PT: 'America/Los_Angeles', MSK: 'Europe/Moscow',
  JST: 'Asia/Tokyo', KST: 'Asia/Seoul', HKT: 'Asia/Hong_Kong', SGT: 'Asia/Singapore',
  BEIJING: 'Asia/Shanghai', MUMBAI: 'Asia/Kolkata', KOLKATA: 'Asia/Kolkata', FRANKFURT: 'Europe/Berlin',
};

/** Some name several places. The others name a winter or a summer, and are often said of the whole year. */
// prettier-ignore
const AMBIGUOUS: Record<string, string[]> = {
  EST: ['America/New_York', 'UTC-5'], EDT: ['America/New_York', 'UTC-4'],
  CST: ['America/Chicago', 'Asia/Shanghai', 'UTC-6'], CDT: ['America/Chicago', 'UTC-5'],
  MST: ['America/Denver', 'UTC-7'], PST: ['America/Los_Angeles', 'UTC-8'], PDT: ['America/Los_Angeles', 'UTC-7'],
  BST: ['Europe/London', 'UTC+1', 'Asia/Dhaka'], CEST: ['Europe/Berlin', 'UTC+2'], EEST: ['Europe/Athens', 'UTC+3'],
  IST: ['Asia/Kolkata', 'Asia/Jerusalem', 'Europe/Dublin'], AST: ['America/Halifax', 'Asia/Riyadh'],
};

const OFFSET = /^(?:UTC|GMT)? ?([+-]) ?(\d\d?)(?::?([0-5]\d)|[.,](5|75))?$/;
const MOST_HOURS_AHEAD = 14;

/** As the system spells it, which may be by another of its names. */
function systemName(timeZone: string): string | undefined {
  try {
    return new Intl.DateTimeFormat('en-US', { timeZone }).resolvedOptions().timeZone;
  } catch {
    return undefined;
  }
}

/** An IANA name, or "+03:00" for clocks that never change. UTC+3 is three hours ahead of UTC, as in Moscow. */
export function readZone(given: string): string {
  const text = plainText(given);
  const key = text.toUpperCase();
  if (Object.hasOwn(SHORT_NAMES, key)) return SHORT_NAMES[key];
  if (Object.hasOwn(AMBIGUOUS, key)) throw refusal('zone-ambiguous', { text, readings: AMBIGUOUS[key] });

  const [, sign, hours, minutes = '00', decimals] = OFFSET.exec(key) ?? [];
  if (sign) {
    if (Number(hours) > MOST_HOURS_AHEAD) throw refusal('not-a-zone', { zone: given });
    const offset = `${hours.padStart(2, '0')}:${decimals ? 60 * Number(`.${decimals}`) : minutes}`;
    return offset === '00:00' ? 'UTC' : sign + offset;
  }
  const name = text.replaceAll(' ', '_');
  // The system reads other abbreviations in its own way: ART as Cairo, and NST as Auckland.
  const isAbbreviation = /^(?![CEWM]ET|HST)[A-Z]{2}T$/.test(key);
  const known = /^[a-z]/i.test(name) && !isAbbreviation && systemName(name);
  if (known) return known.toUpperCase() === name.toUpperCase() ? known : name;
  const ofCity = Intl.supportedValuesOf('timeZone').filter((zone) =>
    zone.toUpperCase().endsWith(`/${name.toUpperCase()}`),
  );
  if (ofCity.length !== 1) throw refusal('not-a-zone', { zone: given });
  return ofCity[0];
}

/** For a zone that a user gives. One that is stored is never read again, so it keeps its meaning. */
export const typedZone = z.string().overwrite(readZone);
