// What has changed since the user was last told, and its delivery to a webhook.
import { UserError } from '../../contract/errors';
import type { ForwardEvent } from '../../contract/forward-events';
import { message, type Text } from '../../contract/messages';
import { formatTime } from '../../contract/time';
import { inWords } from '../../presentation/messages';
import { formatBar } from '../../presentation/times';
import { type JournalEntry, netPosition, wantedOf } from '../../simulation/forward/journal';
import type { ForwardFolder, ForwardRecord } from '../../workspace/forward';
import { findingsOf, problemOf } from './standing';
import { ageOf, isStale, now, type Status } from './status';

export type News = Omit<ForwardEvent, 'id' | 'test' | 'at'>;

const WEBHOOK_TIMEOUT_MS = 10_000;
/** After a long outage, only the latest events are still worth sending. */
const MOST_OWED = 20;

/** Its refusal does not repeat the address, which is a secret. */
export function checkedWebhook(given: string | undefined): string | undefined {
  const address = given?.trim();
  if (address === undefined || (/^https?:\/\/\S+$/i.test(address) && URL.canParse(address))) return address;
  throw new UserError('forward-bad-webhook');
}

/** Bars that are caught up together give one event, from the position that was last told to the present one. */
function positionNews({ dateShift }: ForwardRecord, told: Status['told'], last?: JournalEntry): News[] {
  if (!last) return [];
  const { holdings, time, late } = last;
  const [wanted, position] = [holdings.map(wantedOf), netPosition(holdings)];
  const changed = holdings.flatMap(({ symbol = '' }, member) => {
    const [weight, previous] = [wanted[member], told.wanted?.[member] ?? 0];
    return weight === previous ? [] : [{ symbol, weight, previous }];
  });
  if (changed.length === 0) return [];
  const previous = told.position ?? 0;
  Object.assign(told, { wanted, position });
  const [{ symbol, weight }] = holdings;
  const held =
    symbol === undefined
      ? { position, weight }
      : { members: wanted.map((weight) => ({ weight })), changed: changed.length };
  const text = message('forward-position', { time: formatBar(time, dateShift), late, now: held });
  return [
    {
      type: 'position',
      text,
      time,
      late,
      position,
      previous,
      ...(symbol === undefined ? { weight } : { members: changed }),
    },
  ];
}

const codeOf = (text: Text): string => (typeof text === 'string' ? text : text.code);

/** Each trouble is told when it begins, and once more when all is well. */
function feedNews(record: ForwardRecord, status: Status, last?: JournalEntry): News[] {
  const [problem, closedAt, { told }] = [problemOf(status), last?.closedAt ?? record.closedAt, status];
  const stale = isStale(record, closedAt) ? message('forward-stale', { age: ageOf(closedAt) }) : undefined;
  // A source often fails once. That is news only when bars are missed by it.
  const cause = problem && (stale || codeOf(problem) !== 'source-unavailable') ? problem : undefined;
  const trouble = [cause, stale].flatMap((text) => (text ? [codeOf(text)] : [])).join(' ') || undefined;
  const before = told.trouble?.split(' ') ?? [];
  told.trouble = trouble;
  if (!trouble) return before.length > 0 ? [{ type: 'recovered', text: message('forward-recovered') }] : [];
  return [
    ...(cause && !before.includes(codeOf(cause)) ? [{ type: 'held-up' as const, text: cause }] : []),
    ...(stale && !before.includes(stale.code) ? [{ type: 'stale' as const, text: stale }] : []),
  ];
}

function memberNews({ absent = [], told }: Status): News[] {
  const symbols = absent.filter((symbol) => !told.absent?.includes(symbol));
  told.absent = absent;
  return symbols.length > 0 ? [{ type: 'stale', text: message('forward-members-absent', { symbols }) }] : [];
}

/** It notes in the status that they have been told. */
export function newsOf(record: ForwardRecord, status: Status, last?: JournalEntry): News[] {
  const { told } = status;
  const findings = findingsOf(record, last).filter(({ keys }) => keys.some((key) => !told.once.includes(key)));
  told.once = [...new Set([...told.once, ...findings.flatMap(({ keys }) => keys)])];
  return [
    ...positionNews(record, told, last),
    ...findings.map(({ type, text }) => ({ type, text })),
    ...feedNews(record, status, last),
    ...memberNews(status),
  ];
}

/** Adds them to the test's file of events, in words, for any program that reads it. */
export function publish(folder: ForwardFolder, news: News[]): ForwardEvent[] {
  if (news.length === 0) return [];
  const [first, at] = [(folder.events.last?.id ?? 0) + 1, formatTime(now())];
  const events = news.map((one, index) => ({ id: first + index, test: folder.name, at, ...one }));
  folder.events.append(inWords(events, 'cli'));
  return events;
}

/** Sends the events that the webhook has not had, in order. One that fails is tried again at the next call. */
export async function deliver(folder: ForwardFolder, status: Status, signal: AbortSignal): Promise<void> {
  const { end } = folder.events;
  if (status.delivered >= end) return;
  const address = await folder.readWebhook();
  for (const { value: event, end: next } of address
    ? [...folder.events.from(status.delivered)].slice(-MOST_OWED)
    : []) {
    const { fetchByProxy } = await import('../../ingest/download/network');
    const line = `${event.test}: ${event.text}`;
    // Slack shows `text` and Discord `content`. A name or a formula must not mention anybody there.
    const body = JSON.stringify({
      ...event,
      text: line,
      content: line,
      mrkdwn: false,
      allowed_mentions: { parse: [] },
    });
    const request = { method: 'POST', headers: { 'content-type': 'application/json' }, body, signal };
    try {
      const answer = await fetchByProxy(address as string, { ...request, timeoutMs: WEBHOOK_TIMEOUT_MS });
      status.webhookFailure = answer.ok ? undefined : message('forward-webhook-failed', { status: answer.status });
    } catch (error) {
      if (signal.aborted) return;
      if (!(error instanceof UserError)) throw error;
      status.webhookFailure = message('forward-webhook-failed', { cause: error.reason });
    }
    if (status.webhookFailure) return;
    status.delivered = next;
  }
  status.delivered = end;
}
