// The product's one way to the network. It honours the proxy, and its errors never hold the address, which may be a secret.
import type { Dispatcher } from 'undici';
import { Cancelled, UserError } from '../../contract/errors';
import type { NetworkProblem } from '../../contract/messages/download';
import { setFlags } from '../../market/runtime';

export interface FetchOptions {
  method?: string;
  headers?: Record<string, string>;
  body?: string;
  signal?: AbortSignal;
  /** For the whole exchange, to the last byte of the answer. */
  timeoutMs?: number;
}

/** Answers as a PAC script does: "PROXY host:port; DIRECT". */
type ProxyResolver = (origin: string) => Promise<string>;

let systemProxy: ProxyResolver | undefined;

/** The app lends Chromium's view of the system's settings. The environment's variables still come first. */
export const useSystemProxy = (resolver: ProxyResolver | undefined): void => void (systemProxy = resolver);

/** Binance's list of markets is the largest answer, at about 20 MB. */
const MOST_BYTES = 128e6;
const PAC_SCHEMES: Record<string, string> = { PROXY: 'http', HTTPS: 'https', SOCKS5: 'socks5' };

const defaultTimeoutMs = (): number => 1000 * (Math.max(0, Number(process.env.HOLDOUT_TIMEOUT)) || 30);
const variable = (name: string): string => process.env[name] || process.env[name.toUpperCase()] || '';
const asProxyAddress = (text: string): string =>
  text && (text.includes('://') ? text.replace(/^socks5h:/, 'socks5:') : `http://${text}`);

/** `proxy` is empty for a direct connection. */
async function routeTo({ protocol, origin }: URL): Promise<{ proxy: string; noProxy: string }> {
  const names = [protocol === 'https:' ? 'https_proxy' : 'http_proxy', 'all_proxy', 'http_proxy'];
  const proxy = asProxyAddress(names.map(variable).find(Boolean) ?? '');
  if (proxy || !systemProxy) return { proxy, noProxy: variable('no_proxy') };
  const [kind, host] = (await systemProxy(origin)).split(';')[0].trim().split(/\s+/);
  // A proxy that cannot be used is no reason to go round it.
  if (kind !== 'DIRECT' && !PAC_SCHEMES[kind]) throw new UserError('proxy-unusable');
  return { proxy: kind === 'DIRECT' ? '' : `${PAC_SCHEMES[kind]}://${host}`, noProxy: '' };
}

/** One for each route, so that connections are kept between requests. */
const dispatchers = new Map<string, Dispatcher>();

async function dispatcherFor({ proxy, noProxy }: Awaited<ReturnType<typeof routeTo>>): Promise<Dispatcher> {
  // Its HTTP parser is WebAssembly.
  setFlags();
  const { EnvHttpProxyAgent } = await import('undici');
  const key = `${proxy} ${noProxy}`;
  if (proxy && !(/^(?:https?|socks5):/.test(proxy) && URL.canParse(proxy))) throw new UserError('proxy-unusable');
  // Many proxies tunnel only to port 443, so plain HTTP is handed to them as it is.
  const dispatcher =
    dispatchers.get(key) ?? new EnvHttpProxyAgent({ httpProxy: proxy, httpsProxy: proxy, noProxy, proxyTunnel: false });
  dispatchers.set(key, dispatcher);
  return dispatcher;
}

const PROBLEMS: [RegExp, NetworkProblem][] = [
  [/TIMEOUT|TIMEDOUT/, 'timeout'],
  [/ECONNREFUSED/, 'refused'],
  [/ENOTFOUND|EAI_/, 'no-such-host'],
  [/ECONNRESET|EPIPE|UND_ERR_SOCKET|LENGTH_MISMATCH/, 'cut'],
  [/CERT|SELF_SIGNED|UNABLE_TO_VERIFY/, 'certificate'],
];

/** Only a code is taken from the cause, since its message may name the host. */
function problemOf(error: unknown): { problem: NetworkProblem; errno?: string } {
  let errno: string | undefined;
  for (let cause = error; cause instanceof Error; cause = cause.cause) {
    if (/^Proxy (?:response|Authentication)/.test(cause.message))
      return { problem: 'proxy', errno: /\((\d{3})\)/.exec(cause.message)?.[1] };
    const { code } = cause as NodeJS.ErrnoException;
    if (typeof code === 'string' && /^[A-Z\d_]+$/.test(code)) errno = code;
  }
  return { problem: PROBLEMS.find(([pattern]) => pattern.test(errno ?? ''))?.[1] ?? 'other', errno };
}

/**
 * Returns the answer, whatever its status, with its body already read. Redirects are not followed.
 * It fails with `network-failed`, `proxy-unusable` or, at the signal, `cancelled`.
 */
export async function fetchByProxy(address: string, options: FetchOptions = {}): Promise<Response> {
  const { signal, timeoutMs = defaultTimeoutMs(), ...request } = options;
  const url = URL.canParse(address) ? new URL(address) : null;
  if (!url || !/^https?:$/.test(url.protocol))
    throw new UserError('network-failed', { problem: 'bad-address', byProxy: false });
  const route = await routeTo(url);
  const [dispatcher, { fetch }] = [await dispatcherFor(route), await import('undici')];
  const failure = (found: ReturnType<typeof problemOf>) =>
    new UserError('network-failed', { ...found, byProxy: route.proxy !== '' });

  // Not AbortSignal.any, which leaves a little on a long-lived signal for each request.
  const stopper = new AbortController();
  const stop = (): void => stopper.abort();
  const timer = setTimeout(stop, timeoutMs);
  signal?.addEventListener('abort', stop);
  try {
    signal?.throwIfAborted();
    const headers = { ...basicAuthorization(url), ...request.headers };
    [url.username, url.password] = ['', ''];
    const answer = await fetch(url, { ...request, headers, dispatcher, redirect: 'manual', signal: stopper.signal });
    const chunks: Uint8Array[] = [];
    let bytes = 0;
    for await (const chunk of answer.body ?? []) {
      if ((bytes += chunk.length) > MOST_BYTES) throw failure({ problem: 'too-large' });
      chunks.push(chunk);
    }
    return new Response(bytes > 0 ? Buffer.concat(chunks) : null, {
      status: answer.status,
      headers: [...answer.headers],
    });
  } catch (error) {
    if (signal?.aborted) throw new Cancelled();
    throw error instanceof UserError
      ? error
      : failure(stopper.signal.aborted ? { problem: 'timeout' } : problemOf(error));
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener('abort', stop);
  }
}

function basicAuthorization({ username, password }: URL): Record<string, string> {
  const pair = decodeURIComponent(`${username}:${password}`);
  return pair === ':' ? {} : { authorization: `Basic ${Buffer.from(pair).toString('base64')}` };
}
