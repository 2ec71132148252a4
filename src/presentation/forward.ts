// How a forward test is described, in the window and on the command line.
import type { ForwardFeed, ForwardTest } from '../contract/forward';
import { formatInterval, SECOND } from '../contract/time';
import { timeSpan } from './format';
import { describeHoldings, describePosition } from './positions';

export const FORWARD_STATES: Record<ForwardTest['state'], string> = {
  following: 'Up to date',
  waiting: 'Waiting for a bar',
  stale: 'Stale',
  'held-up': 'Held up',
  ruined: 'Ruined',
  stopped: 'Stopped',
};

export const STANDINGS = { inside: 'Inside', below: 'Below', above: 'Above' } as const;

export const describeSource = ({ source: { kind, name } }: Pick<ForwardTest, 'source'>): string => `${kind} ${name}`;

export const describeFeed = (feed: ForwardFeed): string =>
  feed.kind === 'folder' ? `the folder ${feed.folder}` : feed.kind === 'download' ? 'downloads' : 'appends';

export const describeRefits = ({ refitEvery, refits }: Pick<ForwardTest, 'refitEvery' | 'refits'>): string =>
  (refitEvery === null ? 'never' : `every ${formatInterval(refitEvery)}`) + (refits > 0 ? `, ${refits} so far` : '');

export const describeBarAge = ({ age }: Pick<ForwardTest, 'age'>): string =>
  age > 0 ? `${timeSpan(age * SECOND)} ago` : 'just now';

export function describeNow({ now }: Pick<ForwardTest, 'now'>): string {
  if (!now) return 'Flat';
  const [{ symbol, position, weight }] = now.holdings;
  if (symbol === undefined) return describePosition(position, weight);
  return describeHoldings(now.holdings.map(({ weight = 0 }) => ({ weight })));
}
