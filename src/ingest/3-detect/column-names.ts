// What a column's name says about it.

/** Each list runs from the surest name to the least sure. */
// prettier-ignore
const NAMES = {
  date: `timestamp|datetime|date time|open time|time open|unix|unix timestamp|epoch|date|time|start|start time|begin|t|ts|dt
    |day|trade date|tradedate|datum|data|fecha|tarih|дата|日期|日付|时间|transact time|index|month|period|時間|交易日期|交易时间|日時|年月日|날짜|일자|일시`,
  time: 'time|hour|zeit|uhrzeit|heure|hora|ora|czas|godzina|tijd|время|时间|minute|時間|時刻|시간|saat|час',
  open: `open|o|opening|first|eroffnung|eroffn|eroffnungskurs|erster|ouverture|ouv|ouvr|apertura|abertura|otwarcie|acilis|откр|открытие
    |开盘|开盘价|始値|시가|開盤|開盤價|今开|今开盘|открытия|відкриття|otevreni|oppning|otwarcia|oppningskurs`,
  high: `high|h|hi|highest|max|maximum|hoch|hochst|hochstkurs|tageshoch|haut|plus haut|maximo|maxima|massimo|hoog|najwyzszy
    |yuksek|макс|максимум|最高|最高价|高値|고가|最高價|максимальная|nejvyssi|hogsta|maksymalny`,
  low: `low|l|lo|lowest|min|minimum|tief|tiefst|tiefstkurs|tagestief|bas|plus bas|minimo|minima|laag|najnizszy|dusuk|мин|минимум
    |最低|最低价|安値|저가|最低價|минимальная|мінімум|nejnizsi|lagsta|minimalny`,
  close: `close|c|close last|closing|schluss|schlusskurs|cloture|clot|fermeture|cierre|fechamento|chiusura|slot|zamkniecie
    |kapanis|закрытие|收盘|收盘价|終値|종가|收盤|收盤價|今收盘|закрытия|закриття|zaver|stangning|zamkniecia|stangningskurs|закр`,
  price: `price|last|latest|p|px|ltp|settle|zuletzt|letzter|kurs|dernier|cours|ultimo|precio|preco|prezzo|ostatnio|simdi|цена|mid|rate
    |bid|结算价|最新价|成交价|成交價|현재가`,
  adjustedClose: 'adj close|adjclose|adjusted close|close adj|close adjusted|調整後終値|終値調整値|修正後終値|수정종가',
  volume: `volume|vol|v|real volume|base volume|volumefrom|volumen|wolumen|stuck|stucke|stuecke|hacim|объем|成交量|出来高|거래량|qty|qnty|quantity|q|tottrdqty
    |size|shares traded|number of shares|no of shares|volym|volumi|amount|tickvol|tick volume|volumeto|umsatz|quantidade|cantidad|quantite|titulos|hac|обсяг|objem|成交股數|成交股数|总手|総出来高|売買高`,
  side: 'side|oper|direction|aggressor|taker side|buy sell|is buyer maker|buyer maker|m|type',
  symbol: `symbol|ticker|tic|pair|instrument|secid|sym|instrument name|inst id|product id|ts code|stock code|股票代码|证券代码|代码|isin
    |contract|instrument id|code|name`,
};
export type NamedRole = keyof typeof NAMES;

/** Lower-case words, with no accents, marks or numbering: "1. Open" and "<OPEN>" are both "open". */
export function words(name: string): string {
  return name
    .replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')
    .replace(/\p{No}/gu, ' ')
    .toLowerCase()
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .replaceAll('ı', 'i')
    .replace(/^\d+[a-z]?\. /, '')
    .replace(/[^\p{L}\p{N}]+/gu, ' ')
    .trim();
}

const LISTS = Object.entries(NAMES).map(([role, names]) => [role, names.split('|').map(words)]);
const KNOWN = Object.fromEntries(LISTS) as Record<NamedRole, string[]>;

/** Words that make "close" or "volume" some other quantity. */
const DERIVED =
  /\d|\b(?:adj|adjusted|prev|previous|next|change|chg|pct|percent|return|ma|sma|ema|avg|average|band|interest|time|date|week|year|ratio|diff|delta|taker|buy|sell|ask|log|lag|target|v?wap|mean|median|typical|id|int|implied|realized|realised|hist|deliv|deliverable)\b|昨|前收|前日|전일|пред/;

/** Names that count only when they stand alone. */
const VAGUE =
  /^(?:first|last|min|max|minimum|maximum|rate|index|period|month|day|start|begin|data|bas|slot|hour|minute|час)$/;

/** Lower is surer; Infinity if the name does not suggest the role. */
export function rank(name: string, role: NamedRole): number {
  const text = words(name);
  // Letters read in the wrong encoding can come down to an "o" or a "c".
  if (/^[a-z]{1,2}$/.test(text) && /[^ -~]/.test(name)) return Infinity;
  const exact = KNOWN[role].indexOf(text);
  if (exact >= 0) return exact;
  if (role === 'adjustedClose') return /\badj(?:usted)?\b/.test(text) && /\bclose\b/.test(text) ? 100 : Infinity;
  const isTime = role === 'date' || role === 'time';
  if (role === 'side' || role === 'symbol' || (!isTime && isDerived(name))) return Infinity;
  // "Close (USD)", "BidOpen", "AAPL.High", "mid c".
  const parts = text.split(' ');
  const isMeant = (known: string): boolean =>
    known.length > 2
      ? parts.includes(known) && !VAGUE.test(known)
      : /^(?:mid|bid)$/.test(parts[0]) && parts[1] === known;
  const within = KNOWN[role].findIndex(isMeant);
  return within < 0 ? Infinity : 100 + within + (parts.includes('bid') ? 0.5 : 0);
}

export const isDerived = (name: string): boolean => DERIVED.test(words(name)) || name.includes('%');

export const isKnownName = (name: string): boolean =>
  (Object.keys(KNOWN) as NamedRole[]).some((role) => rank(name, role) < Infinity);

/** An exchange works it out, and often from more than the last trade. */
export const isSettlement = (name: string): boolean => /\bsettle|结算/.test(words(name));

/** Values that nobody trades, and that may be zero or less. */
export const isNoPrice = (name: string): boolean =>
  /\b(?:funding|open interest|sentiment|greed|put call|long short)\b/.test(words(name));

/** A time that is not the start of the bar or the moment of the trade. */
export const isClosingTime = (name: string): boolean =>
  /\b(?:close|closing|end)\b|^(?:close|end)time$/.test(words(name));
export const isSideTime = (name: string): boolean =>
  /\b(?:recv|received|receipt|updated|expiry|expiration|high|low)\b|local timestamp/.test(words(name));

/** Numbers that say which row or series this is, or that repeat the bar in adjusted form. */
export const isBookkeeping = (name: string): boolean =>
  /^(?:per|period|interval|timeframe|ignore|index|index level \d+|row|no|unnamed \d+|unix|tradeno|sequence|seq|rtype|year)$|\bid$|timestamp|^adj (?!factor|coef|ratio)/.test(
    words(name),
  );

/** Quantities that add up when bars are joined. */
export const isAdditive = (name: string): boolean =>
  /\b(?:vol|volume|volumeto|tickvol|qty|quantity|amount|count|trades|transactions|turnover|dividends?)\b|^div cash$|成交[量额額金筆笔]|^金额$|売買代金|거래대금|оборот/.test(
    words(name),
  ) &&
  !/\b(?:ma|sma|ema|avg|average|ratio|over|implied|realized|realised|weighted|change|yield)\b|\d/.test(words(name));

/** Quantities that stand as of a moment, so that a longer bar has the last of them. */
export const isLevel = (name: string): boolean =>
  /(?:\b|\d)(?:oi|interest|funding|spread|bid|ask|offer|price|open|high|low|close|settle|rate|yield|factor|splits?|signal|position|sma|ema|ma|rsi|macd|atr|adx|cci|stoch)(?:\b|\d)/.test(
    words(name),
  );

/** Names of a volume that are as often those of its value in money. */
export const isMoneyName = (name: string): boolean => /\b(?:umsatz|amount|volumeto)\b/.test(words(name));

const sided = (side: string): RegExp => new RegExp(`^(?:(?:${side}) ?vol(?:ume)?|vol(?:ume)? ?(?:${side}))$`);

/** Pairs of columns that add up to the volume, the surest first: rising and falling trades, or buyers and sellers. */
export const VOLUME_PARTS = [
  [sided('up'), sided('down|dn')],
  [sided('buy'), sided('sell')],
  [sided('ask'), sided('bid')],
  [/^(?:up(?: ?ticks)?|u)$/, /^(?:(?:down|dn)(?: ?ticks)?|d)$/],
];

export const isSplitName = (name: string): boolean =>
  /\bsplits?\b|分割|拆股/.test(words(name)) && !/\b(?:date|close|price)\b/.test(words(name));

/** Numbers and dates that tell one contract or board from another. */
export const isSeriesName = (name: string): boolean =>
  /\b(?:series|expiry|expiration|maturity|delivery|strike|contract|board|market|exchange|venue|session)\b|限月|合约/.test(
    words(name),
  );
