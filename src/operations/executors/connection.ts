// The connection to a queue server. No error leaves here with the password in it.
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { isIP } from 'node:net';
import { Redis } from 'ioredis';
import { type QueueAddress, readQueueAddress } from '../../contract/entries/queue-address';
import { UserError } from '../../contract/errors';

const CONNECT_SECONDS = 4;
const RECONNECT_MS = 500;
const BEAT_MS = 100;

const NETWORK_FAULTS: Partial<Record<string, string>> = {
  ECONNREFUSED: 'nothing listens there',
  ENOTFOUND: 'there is no such host',
  ECONNRESET: 'it closed the connection, as a server does when only one side uses TLS',
};

export const TIMED_OUT = Symbol('timed out');

/** Counted in beats and not by the clock, so that the time in which this process is busy or asleep is not held against the server. */
export function within<Value>(seconds: number, work: Promise<Value>): Promise<Value | typeof TIMED_OUT> {
  return new Promise((resolve, reject) => {
    let beats = (1000 * seconds) / BEAT_MS;
    const timer = setInterval(() => --beats <= 0 && (clearInterval(timer), resolve(TIMED_OUT)), BEAT_MS);
    work.then(resolve, reject).finally(() => clearInterval(timer));
  });
}

export class Connection {
  readonly redis: Redis;
  /** Without its password. */
  readonly server: string;
  readonly #password: string | undefined;

  private constructor({ host, port, db, username, password, isEncrypted, ca, shown }: QueueAddress) {
    [this.server, this.#password] = [shown, password];
    this.redis = new Redis({
      ...{ host, port, db, username, password },
      tls: isEncrypted ? { servername: isIP(host) ? undefined : host, ca: ca && readFileSync(ca) } : undefined,
      // Commands wait for a server that has gone, and are sent when it is back.
      maxRetriesPerRequest: null,
      retryStrategy: () => RECONNECT_MS,
      disconnectTimeout: BEAT_MS,
      // By these a server could send the connection, and the password, on to another host.
      maintNotifications: 'disabled',
    });
    // Whoever waits for a command hears of what matters.
    this.redis.on('error', () => {});
  }

  /** Lends a connection for some work. A server that is not there at the start is an error, and is not waited for. */
  static async with<Result>(url: string, work: (connection: Connection) => Promise<Result>): Promise<Result> {
    const connection = new Connection(readQueueAddress(url));
    try {
      await connection.promptly(once(connection.redis, 'ready'));
      return await work(connection);
    } finally {
      connection.redis.disconnect();
    }
  }

  /** For an exchange that must not wait for the server. */
  async promptly<Value>(exchange: Promise<Value>): Promise<Value> {
    const answer = await within(CONNECT_SECONDS, this.explaining(exchange));
    if (answer !== TIMED_OUT) return answer;
    const { status, options } = this.redis;
    const hint = options.tls && status === 'connecting' ? ', as from a server that does not use TLS' : '';
    const detail = `no answer in ${CONNECT_SECONDS} s${hint}`;
    throw new UserError('queue-unreachable', { server: this.server, detail });
  }

  explaining<Value>(exchange: Promise<Value>): Promise<Value> {
    return exchange.catch((error) => Promise.reject(this.explain(error)));
  }

  explain(error: NodeJS.ErrnoException): UserError {
    if (error instanceof UserError) return error;
    const [{ server }, { code = '', message }, password] = [this, error, this.#password];
    const detail = (password ? message.replaceAll(password, '…') : message).replace(/\p{C}+/gu, ' ').trim();
    if (/^(NOAUTH|WRONGPASS)/.test(message)) return new UserError('queue-password', { server, isGiven: !!password });
    if (/CERT|SIGNATURE/.test(code)) return new UserError('queue-certificate', { server, detail });
    if (code) return new UserError('queue-unreachable', { server, detail: NETWORK_FAULTS[code] ?? (detail || code) });
    return new UserError('queue-failed', { server, detail });
  }
}
