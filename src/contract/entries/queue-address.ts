// The URL of a Valkey or Redis server. It may hold a password, so no refusal quotes it.
import { refusal } from './refusal';

export interface QueueAddress {
  host: string;
  port: number;
  db: number;
  username?: string;
  password?: string;
  isEncrypted: boolean;
  /** A file of the certificates to trust, in place of the usual ones. */
  ca?: string;
  /** What may be shown and logged. */
  shown: string;
}

const DEFAULT_PORT = 6379;

function decoded(text: string): string | undefined {
  try {
    return decodeURIComponent(text) || undefined;
  } catch {
    throw refusal('bad-queue-address', { problem: 'escape' });
  }
}

export function readQueueAddress(typed: string): QueueAddress {
  const text = typed.trim();
  if (!/^(redis|valkey)s?:\/\//i.test(text)) throw refusal('bad-queue-address', { problem: 'form' });
  // A bare / ? or # ends the host, and the start of a password would then be taken for a host and port.
  if (/^\w+:\/\/.*[/?#].*@/s.test(text)) throw refusal('bad-queue-address', { problem: 'escape' });
  const url = URL.canParse(text) ? new URL(text) : null;
  if (!url?.hostname || url.hash || !/^(\/\d{0,4})?$/.test(url.pathname)) {
    throw refusal('bad-queue-address', { problem: 'form' });
  }
  const isEncrypted = ['rediss:', 'valkeys:'].includes(url.protocol);
  if ([...url.searchParams.keys()].some((key) => key !== 'ca' || !isEncrypted)) {
    throw refusal('bad-queue-address', { problem: 'option' });
  }
  const [port, db] = [Number(url.port || DEFAULT_PORT), Number(url.pathname.slice(1))];
  return {
    host: url.hostname.replace(/^\[|\]$/g, ''),
    port,
    db,
    username: decoded(url.username),
    password: decoded(url.password),
    isEncrypted,
    ca: url.searchParams.get('ca') ?? undefined,
    shown: `${url.protocol}//${url.hostname}:${port}${db ? `/${db}` : ''}`,
  };
}
