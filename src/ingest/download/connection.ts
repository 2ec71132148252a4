// Requests to one source: their pace, what each status means, and asking again.
import { setTimeout } from 'node:timers/promises';
import { Cancelled, hasCode, UserError } from '../../contract/errors';
import { type Message, message } from '../../contract/messages';
import type { Feed } from '../../contract/sources';
import { fetchByProxy } from './network';

/** Who is asking, and how patient they are. */
export interface Caller {
  signal?: AbortSignal;
  /** For each request. */
  attempts: number;
  /** Told before a long wait. */
  onWait?(): void;
}

/** A failure that asking again may mend. */
export class Setback extends Error {
  constructor(readonly reason: Message = message('source-garbled')) {
    super(reason.code);
  }
}

const BACKOFF_MS = { usual: 250, busy: 1000 };
/** A source that asks for a longer pause has banned us, and the user should know. */
const LONGEST_WAIT_MS = 120_000;

/** As much of a source's own words as a message should quote. */
export const excerpt = (text: string): string =>
  /^\s*</.test(text)
    ? ''
    : text
        .replace(/\p{C}+/gu, ' ')
        .trim()
        .slice(0, 160);

/** Retry-After is seconds or a date. A date is read against the source's own clock. */
function pauseAskedFor(headers: Headers): number {
  const text = headers.get('retry-after') ?? '';
  const ms = /^[\d.]+$/.test(text) ? 1000 * Number(text) : Date.parse(text) - Date.parse(headers.get('date') ?? '');
  return ms > 0 ? ms : 0;
}

/** Its times are of the monotonic clock, which a change of the computer's clock does not move. */
export class Connection {
  private nextTurn = 0;
  private pausedUntil = 0;

  constructor(readonly feed: Pick<Feed, 'source' | 'address'>) {}

  /** Waits for a turn, and keeps the next request so long after this one. */
  async pace(ms: number, caller: Caller): Promise<void> {
    const turn = Math.max(performance.now(), this.nextTurn, this.pausedUntil);
    this.nextTurn = turn + ms;
    await wait(turn - performance.now(), caller);
  }

  /** Returns only an answer that says it is a success, or one whose status is `expected`. */
  async get(url: string, headers: Record<string, string>, { signal }: Caller, expected: number[] = []) {
    const { source, address } = this.feed;
    const target = address ? address.replace(/\/+$/, '') + url.slice(new URL(url).origin.length) : url;
    const answer = await fetchByProxy(target, { headers, signal }).catch((error) => {
      throw hasCode(error, 'network-failed') ? new Setback(error.reason) : error;
    });
    const { status } = answer;
    if (answer.ok || expected.includes(status)) return answer;
    const isBusy = status === 429 || status === 418;
    if (!isBusy && status < 500 && status !== 408)
      throw new UserError('source-refused', { source, status, detail: excerpt(await answer.text()) });
    this.pausedUntil = Math.max(this.pausedUntil, performance.now() + pauseAskedFor(answer.headers));
    throw new Setback(isBusy ? message('source-busy') : message('source-down', { detail: `HTTP ${status}` }));
  }

  /** Tries until the work meets no setback, with ever longer pauses. */
  async persist<Result>(caller: Caller, work: () => Promise<Result>): Promise<Result> {
    for (let attempt = 0, cause = message('source-busy'); ; attempt++) {
      const paused = this.pausedUntil - performance.now();
      if (attempt === caller.attempts || paused > LONGEST_WAIT_MS) {
        const seconds = paused > 0 ? Math.ceil(paused / 1000) : undefined;
        throw new UserError('source-unavailable', { source: this.feed.source, cause, seconds });
      }
      const backoff = 2 ** (attempt - 1) * BACKOFF_MS[cause.code === 'source-busy' ? 'busy' : 'usual'];
      await wait(paused > 0 || attempt === 0 ? paused : backoff, caller);
      try {
        return await work();
      } catch (error) {
        if (!(error instanceof Setback)) throw error;
        cause = error.reason;
      }
    }
  }
}

export async function wait(ms: number, { signal, onWait }: Caller): Promise<void> {
  if (ms > 2000) onWait?.();
  if (ms > 0) await setTimeout(ms, undefined, { signal }).catch(() => {});
  if (signal?.aborted) throw new Cancelled();
}
