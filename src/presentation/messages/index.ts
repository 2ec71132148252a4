import type { Code, Fields, FrontEnd, Message, Text, Worded } from '../../contract/messages';
import { plainMinus } from '../format';
import { BACKTESTS } from './backtests';
import { BASKET_DATA } from './basket-data';
import { BASKETS } from './baskets';
import { DATASETS } from './datasets';
import { DOWNLOAD } from './download';
import { ENTRIES } from './entries';
import { FORMULAS } from './formulas';
import { FORWARD } from './forward';
import { GENERAL } from './general';
import { INGEST } from './ingest';
import { INPUTS } from './inputs';
import { LIBRARY } from './library';
import { MARKET } from './market';
import { REFIT } from './refit';
import { REQUESTS } from './requests';
import { SCAN } from './scan';
import { STUDIES } from './studies';
import { TRADING } from './trading';
import { TRAINING } from './training';
import { VERDICT } from './verdict';
import { WORKERS } from './workers';
import { WORKSPACE } from './workspace';
import type { Wording } from './wording';

const WORDING: Wording<Fields> = {
  ...GENERAL,
  ...REQUESTS,
  ...ENTRIES,
  ...INGEST,
  ...INPUTS,
  ...LIBRARY,
  ...MARKET,
  ...FORMULAS,
  ...FORWARD,
  ...DATASETS,
  ...DOWNLOAD,
  ...WORKSPACE,
  ...TRADING,
  ...TRAINING,
  ...BACKTESTS,
  ...BASKET_DATA,
  ...BASKETS,
  ...REFIT,
  ...SCAN,
  ...STUDIES,
  ...VERDICT,
  ...WORKERS,
};

export function say(text: Text, frontEnd: FrontEnd): string {
  if (typeof text === 'string') return text;
  // A later Holdout may have stored a code that this one lacks.
  if (!Object.hasOwn(WORDING, text.code)) return text.code;
  const sentence = WORDING[text.code as Code](inWords(text.fields, frontEnd) as never, frontEnd);
  // It may quote a file, and a file can hold anything.
  const line = sentence.replace(/\s*\n\s*/g, ' ').replace(/(\S{300})\S+/g, '$1…');
  return frontEnd === 'window' ? line : plainMinus(line);
}

const isMessage = (value: object): value is Message =>
  typeof (value as Message).code === 'string' && typeof (value as Message).fields === 'object';

/** A copy of plain data, with each message in it as a sentence. */
export function inWords<Value>(value: Value, frontEnd: FrontEnd): Worded<Value>;
export function inWords(value: unknown, frontEnd: FrontEnd): unknown {
  if (typeof value !== 'object' || value === null || ArrayBuffer.isView(value)) return value;
  if (Array.isArray(value)) return value.map((item) => inWords(item, frontEnd));
  if (isMessage(value)) return say(value, frontEnd);
  const worded: Record<string, unknown> = { ...value };
  for (const key in worded) worded[key] = inWords(worded[key], frontEnd);
  return worded;
}
