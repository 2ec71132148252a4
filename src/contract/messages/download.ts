import type { SourceName } from '../sources';
import type { SomeSymbols } from './basket-data';
import type { Text } from './text';

export type NetworkProblem =
  'timeout' | 'refused' | 'no-such-host' | 'cut' | 'certificate' | 'proxy' | 'too-large' | 'bad-address' | 'other';

interface OfSource {
  source: SourceName;
}
type OfSymbol = OfSource & { symbol: string };

/** The codes and fields of messages about the network and downloads. None holds an address. */
export interface DownloadMessages {
  'network-failed': { problem: NetworkProblem; errno?: string; byProxy: boolean };
  'proxy-unusable': object;

  /** The same request may succeed later, and not before `seconds` if those are known. */
  'source-unavailable': OfSource & { cause: Text; seconds?: number };
  'source-busy': object;
  'source-down': { detail: string };
  'source-garbled': object;

  'source-refused': OfSource & { status?: number; detail: string };
  'source-interval': OfSource & { interval: string };
  'source-unknown-symbol': OfSymbol & { near: string[] };
  'source-ambiguous-symbol': OfSymbol & { choices: string[] };
  'source-unfit-symbol': OfSymbol & { kind: string };
  'source-no-bars': OfSymbol & { from?: number };
  'source-delisted': OfSymbol;
  'source-lacks-bars': OfSymbol & { last: number };
  'source-disagrees': OfSymbol & { time: number; old: number; now: number };
  'address-declined': object;
  'download-stopped': object;
  'download-differs': { name: string; in: 'source' | 'symbol' | 'interval'; has: string };
  'not-downloaded': { name: string };

  'source-downloaded': OfSource & { symbols: Text };
  'history-limited': OfSource & { depth: number; first: number };
  'history-begins': OfSource & { first: number };
  'bars-revised': { count: number; time: number };
  'closes-moved': { count: number; time: number; old: number; now: number };
  'bars-off-grid': { count: number; time: number };
  'market-not-trading': OfSymbol;
  'dividend-doubted': { time: number; doubt: 'no-fall' | 'repeat' };
  'funding-left-out': OfSource & { count: number; time: number };
  'funding-too-short': OfSource & { first: number | null };
  'quoted-in-cents': { unit: string; currency: string; multiplier: number };
  'members-not-served': SomeSymbols;
}
