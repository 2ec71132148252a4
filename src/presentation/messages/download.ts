import type { FrontEnd } from '../../contract/messages';
import type { DownloadMessages, NetworkProblem } from '../../contract/messages/download';
import { type SourceName, SOURCES } from '../../contract/sources';
import { formatTime } from '../../contract/time';
import { counted, duration, exact, grouped, listed } from '../format';
import type { Wording } from './wording';

const PROBLEMS: Record<NetworkProblem, string> = {
  timeout: 'No answer came in time',
  refused: 'The connection was refused',
  'no-such-host': 'The host was not found, so the network may be down',
  cut: 'The connection broke off',
  certificate: 'The certificate is not trusted, or the clock of this computer is wrong',
  proxy: 'The proxy would not pass the request on',
  'too-large': 'The answer was too large',
  'bad-address': 'The address is not a usable http or https address',
  other: 'The connection failed',
};

const label = (source: SourceName): string => SOURCES[source].label;
const when = (time: number): string => formatTime(time).replace('T00:00:00Z', '');
const control = (flag: string, name: string, frontEnd: FrontEnd): string => (frontEnd === 'cli' ? flag : `“${name}”`);
const anew = (frontEnd: FrontEnd): string => control('--force', 'Replace', frontEnd);

function refusalAdvice(status: number | undefined, frontEnd: FrontEnd): string {
  const address = control('--address', 'Address', frontEnd);
  if (status === 403 || status === 451)
    return ` It may not serve your country, or may have blocked you for a while. A regional host can be given with ${address}.`;
  return status === 404 || (status && status < 400) ? ` If you gave ${address}, check it.` : '';
}

export const DOWNLOAD: Wording<DownloadMessages> = {
  'network-failed': ({ problem, errno, byProxy }) =>
    `${PROBLEMS[problem]}${errno ? ` (${errno})` : ''}.${byProxy && problem !== 'proxy' ? ' A proxy is set.' : ''}`,
  'proxy-unusable': () =>
    'The proxy that is set cannot be used, so nothing was sent. Set HTTPS_PROXY to an http://, https:// or socks5:// address.',

  'source-unavailable': ({ source, cause, seconds }) =>
    `${label(source)} is not available. ${cause} Try again ${seconds ? `in ${duration(seconds)}` : 'later'}: the download goes on from where it stopped.`,
  'source-busy': () => 'It asks for fewer requests.',
  'source-down': ({ detail }) => `It reports a fault of its own (${detail}).`,
  'source-garbled': () => 'Its answers are not in the documented form.',

  'source-refused': ({ source, status, detail }, frontEnd) =>
    `${label(source)} refused the request (${[status && `HTTP ${status}`, detail].filter(Boolean).join(': ')}).${refusalAdvice(status, frontEnd)}`,
  'source-interval': ({ source, interval }) =>
    `${label(source)} has no bars of "${interval}". Take ${listed(SOURCES[source].intervals, Infinity, 'or')}, and resample them for longer ones.`,
  'source-unknown-symbol': ({ source, symbol, near }) => {
    const advice =
      near.length > 0
        ? `Did you mean ${listed(near, Infinity, 'or')}?`
        : `Its symbols are written like ${listed(SOURCES[source].examples)}.`;
    const isPerpetual = source === 'binance' && symbol.includes(':');
    return `${label(source)} does not list "${symbol}". ${isPerpetual ? 'Its perpetual futures are the source binanceusdm.' : advice}`;
  },
  'source-ambiguous-symbol': ({ source, symbol, choices }) =>
    `"${symbol}" names several markets on ${label(source)}. Write ${listed(choices, Infinity, 'or')}: the one with a colon is the perpetual future.`,
  'source-unfit-symbol': ({ source, symbol, kind }) =>
    `"${symbol}" is of the kind "${kind}". From ${label(source)}, Holdout downloads only ${source === 'yahoo' ? 'shares, funds and indexes' : 'spot markets and linear perpetual futures'}.${kind === 'cryptocurrency' ? ' Take coins from an exchange.' : ''}`,
  'source-no-bars': ({ source, symbol, from }) =>
    `${label(source)} has no closed bars of ${symbol}${from === undefined ? '' : ` from ${when(from)} on`}.`,
  'source-delisted': ({ source, symbol }) => `${label(source)} no longer lists ${symbol}. Its bars stay as they were.`,
  'source-lacks-bars': ({ source, symbol, last }, frontEnd) =>
    `${label(source)} gave later bars of ${symbol}, but not those up to ${when(last)} that you have. The symbol may now be another instrument's, so nothing was changed. Try again, or download it all again with ${anew(frontEnd)}.`,
  'source-disagrees': ({ source, symbol, time, old, now }, frontEnd) =>
    `${label(source)} now gives other prices for most of the latest bars of ${symbol}: that of ${when(time)} closes at ${exact(now)}, not ${exact(old)}. Nothing was changed. If its history was restated, download it all again with ${anew(frontEnd)}.`,
  'address-declined': () => 'The address was not allowed, so nothing was sent to it.',
  'download-stopped': () => 'Stopped. The same download goes on from here when you start it again.',
  'download-differs': ({ name, in: field, has }, frontEnd) =>
    `"${name}" was downloaded with the ${field} ${has}. Choose another name, or replace it with ${anew(frontEnd)}.`,
  'not-downloaded': ({ name }) => `"${name}" was not downloaded, so it has no source to ask. Append files to it.`,

  'source-downloaded': ({ source, symbols }) => `${label(source)}: ${symbols}`,
  'history-limited': ({ source, depth, first }) =>
    `${label(source)} serves only its latest ${grouped(depth)} bars, so those before ${when(first)} could not be fetched. They can be appended from files.`,
  'history-begins': ({ source, first }) => `${label(source)} has no bars before ${when(first)}.`,
  'bars-revised': ({ count, time }) =>
    `The source has revised ${counted(count, 'bar')}, from that of ${when(time)} on. The earlier version has the old values.`,
  'closes-moved': ({ count, time, old, now }) =>
    `The source has moved ${counted(count, 'close')} by over 1%. That of ${when(time)} is now ${exact(now)}, and was ${exact(old)}.`,
  'bars-off-grid': ({ count, time }) =>
    `${counted(count, 'bar')} with an opening time between the usual ones, kept as sent. The first is at ${formatTime(time)}.`,
  'market-not-trading': ({ source, symbol }) =>
    `${label(source)} lists ${symbol} as not trading now. Its last bars may be of no real trades.`,
  'dividend-doubted': ({ time, doubt }) =>
    `The dividend of ${when(time)} was left out: ${doubt === 'repeat' ? 'it repeats one of a few days before' : 'the price did not fall by it, so it may be 100 times too large'}. If one was paid then, add it to the dataset with its true amount.`,
  'funding-left-out': ({ source, count, time }) =>
    `${label(source)} gave ${counted(count, 'funding rate')} with no number or over 5%, the first at ${when(time)}. No funding is charged then.`,
  'funding-too-short': ({ source, first }, frontEnd) =>
    first === null
      ? `${label(source)} gave no funding rates, so an assumed carry is charged instead.`
      : `${label(source)} has funding rates only from ${when(first)}. Earlier bars would be free of funding, so an assumed carry is charged on all instead. For the real rates, download from that date with ${control('--from', 'From', frontEnd)}, or give a file of them.`,
  'quoted-in-cents': ({ unit, currency, multiplier }) =>
    `Prices are in ${unit}, as quoted. Money is counted in ${currency}, with a multiplier of ${multiplier}.`,
  'members-not-served': ({ symbols, count }) =>
    `The source no longer lists ${listed(symbols)}${count > symbols.length ? ` and ${grouped(count - symbols.length)} more` : ''}. Their bars stay as they were.`,
};
