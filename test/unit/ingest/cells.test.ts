// Text in code pages, and cells in the notations of other markets.
import { tableFromArrays, tableToIPC, binary } from '@uwdata/flechette';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { UserError } from '../../../src/contract/errors';
import { DATE_ORDERS, stampParser } from '../../../src/ingest/2-decode/dates';
import { parseNumber } from '../../../src/ingest/2-decode/numbers';
import { encoded } from './encodings';
import { DAY_MS, expected, HEADER, MINUTE_MS, plain, read, type Row, run, walk, write } from './support';

const days = walk(30, DAY_MS);
const minutes = walk(30, MINUTE_MS, Date.UTC(2024, 2, 14, 11, 50));
const date = (row: Row) => row.iso.slice(0, 10);
const lines = (header: string, rows: Row[], cells = (row: Row): unknown[] => [date(row), ...row.ohlcv], mark = ',') => [
  header,
  ...rows.map((row) => cells(row).join(mark)),
];
const barsOf = async (content, options = {}) => plain((await read(content, options)).bars);

describe('code pages', () => {
  // The settlement and the open interest stand where the close and the volume usually do.
  const withRivals = (row: Row) => [
    date(row),
    row.open,
    row.high,
    row.low,
    (row.high + row.low) / 2,
    row.close,
    90_000 + row.close,
    row.volume,
  ];
  test.each([
    ['gb18030', '日期,开盘价,最高价,最低价,结算价,收盘价,持仓量,成交量'],
    ['big5', '交易日期,開盤價,最高價,最低價,結算價,收盤價,未沖銷契約數,成交量'],
    ['shift_jis', '日付,始値,高値,安値,清算値,終値,建玉,出来高'],
    ['euc-kr', '일자,시가,고가,저가,정산가,종가,미결제약정,거래량'],
    ['windows-1251', 'Дата,Открытие,Максимум,Минимум,Расчетная,Закрытие,Позиции,Объем'],
    ['koi8-r', 'Дата,Цена открытия,Максимальная цена,Минимальная цена,Расчетная,Цена закрытия,Позиции,Объем'],
    ['windows-1250', 'Data,Otwarcie,Najwyższy,Najniższy,Rozliczenie,Zamknięcie,Pozycje,Wolumen'],
    ['windows-1252', 'Datum,Eröffnung,Höchst,Tiefst,Abrechnung,Schluss,Offene,Stück'],
    ['windows-1254', 'Tarih,Açılış,Yüksek,Düşük,Uzlaşma,Kapanış,Pozisyon,Hacim'],
    ['utf-16be', 'Date,Open,High,Low,Settle,Close,OI,Volume'],
  ])('%s is read as its twin in UTF-8 is', async (encoding, header) => {
    const text = lines(header, days, withRivals).join('\r\n');
    const [twin, own] = [await read(text), await read(encoded(text, encoding))];
    expect(plain(own.bars)).toEqual(expected(days));
    expect(own.bars.columns).toEqual(twin.bars.columns);
  });

  test('a character that a read cuts in two is whole', async () => {
    const rows = walk(4000, MINUTE_MS);
    const stamp = (row: Row) => `${row.Y}年${+row.M}月${+row.D}日 ${+row.h}時${row.m}分`;
    const text = lines('日時,始値,高値,安値,終値,出来高', rows, (row) => [stamp(row), ...row.ohlcv]).join('\n');
    expect(await barsOf(encoded(text, 'shift_jis'))).toEqual(expected(rows));
  });

  // These are not among those that are detected.
  test.each([
    ['ibm866', 'Дата;Открытие;Максимум;Минимум;Расчетная;Закрытие;Позиции;Объем'],
    ['x-mac-cyrillic', 'ДАТА;ОТКРЫТИЕ;МАКСИМУМ;МИНИМУМ;РАСЧЕТНАЯ;ЗАКРЫТИЕ;ПОЗИЦИИ;ОБЪЕМ'],
  ])('a wrong guess at %s stops the import, says what it was, and can be overruled', async (encoding, header) => {
    const bytes = encoded(lines(header, days, withRivals, ';').join('\n'), encoding);
    await expect(read(bytes)).rejects.toThrow(/read as [\w-]+; .*--encoding/);
    expect(await barsOf(bytes, { encoding })).toEqual(expected(days));
    await expect(read(bytes, { encoding: 'klingon' })).rejects.toThrow('"klingon" is not an encoding');
    const preview = await run('previewImport', { files: [write(bytes)], encoding });
    expect([preview.encoding, preview.columns[5]]).toMatchObject([
      encoding,
      { name: header.split(';')[5], role: 'close' },
    ]);
  });
});

describe('names that import does not know', () => {
  const middle = (row: Row) => (row.high + row.low) / 2;
  test('a fifth price leaves a choice, which the user makes', async () => {
    const file = lines('Päivä,Avaus,Ylin,Alin,Tilitys,Päätös,Vaihto', days, (row) => [
      date(row),
      row.open,
      row.high,
      row.low,
      middle(row),
      row.close,
      row.volume,
    ]);
    await expect(read(file)).rejects.toThrow(/"Tilitys", "Päätös".* --column close=COLUMN/);
    await expect(read(file, { column: ['close=6'] })).rejects.toThrow(/which is the open, high and low/);
    expect(await barsOf(file, { column: ['extra=Tilitys'] })).toEqual(expected(days));
    expect(await barsOf(file, { column: ['open=2', 'high=3', 'low=4', 'close=6', 'volume=7'] })).toEqual(
      expected(days),
    );
  });

  test('a known settlement is not the close while an unknown name could be, and wrong letters name nothing', async () => {
    const cells = (row: Row) => [date(row), row.open, row.high, row.low, middle(row), row.close, row.volume];
    await expect(read(lines('Date,Open,High,Low,Settle,Päätös,Volume', days, cells))).rejects.toThrow(
      /which is the close/,
    );
    expect(await barsOf(lines('ÇÑ¹·Õè,à»Ô´,ÊÙ§ÊØ´,µèÓÊØ´,»Ô´,»ÃÔÁÒ³', days))).toEqual(expected(days));
  });

  test('a second amount leaves a choice of the volume', async () => {
    const file = lines('Päivä,Avaus,Ylin,Alin,Päätös,Kaupat,Vaihto', days, (row) => [
      date(row),
      ...row.ohlcv.slice(0, 4),
      1 + ((row.volume * 7) % 97),
      row.volume,
    ]);
    await expect(read(file)).rejects.toThrow(/which is the volume/);
    expect(await barsOf(file, { column: ['volume=Vaihto'] })).toEqual(expected(days));
  });

  test('a high and a low are found between a known open and close, but bands round a close are not a bar', async () => {
    expect(await barsOf(lines('Date,Open,Ylin,Alin,Close,Volume', days))).toEqual(expected(days));
    const bands = await read(
      lines('Date,Close,Basis,Upper,Lower', days, (row) => [date(row), row.close, 4205, 4260, 4150]),
    );
    expect([...bands.bars.columns.keys()]).toEqual(['Basis', 'Upper', 'Lower']);
  });

  test("money is not the volume, whatever the contract's multiplier", async () => {
    const file = lines('Date,Open,High,Low,Close,Volume,Qty', days, (row) => [
      date(row),
      ...row.ohlcv.slice(0, 4),
      50 * row.volume * middle(row),
      row.volume,
    ]);
    expect(await barsOf(file)).toEqual(expected(days));
  });
});

describe('fractions of a point', () => {
  const two = (count: number) => `${Math.floor(count)}`.padStart(2, '0');
  const whole = Math.floor;
  const ticks = (price: number) => (price % 1) * 32;
  const eighths = (price: number) => (ticks(price) % 1) * 8;
  const NOTATIONS: [string, step: number, (price: number) => string][] = [
    ["110'21", 32, (price) => `${whole(price)}'${two(ticks(price))}`],
    ["110'215", 128, (price) => `${whole(price)}'${two(ticks(price))}${whole(1.25 * eighths(price))}`],
    ["110'21'3", 256, (price) => `${whole(price)}'${two(ticks(price))}'${whole(1.25 * eighths(price))}`],
    ['110-217', 256, (price) => `${whole(price)}-${two(ticks(price))}${whole(1.25 * eighths(price))}`],
    ['110-21+', 256, (price) => `${whole(price)}-${two(ticks(price))}${['', 1, 2, 3, '+', 5, 6, 7][eighths(price)]}`],
    ['110-21¾', 128, (price) => `${whole(price)}-${two(ticks(price))}${['', '¼', '½', '¾'][eighths(price) / 2]}`],
    ['110^21.5', 64, (price) => `${whole(price)}^${ticks(price)}`],
    ['110 21/32', 32, (price) => `${whole(price)} ${ticks(price)}/32`],
    ["110'6", 8, (price) => `${whole(price)}'${(price % 1) * 8}`],
  ];
  const bonds = (step: number) =>
    walk(60, DAY_MS).map((row) => ({
      ...row,
      ohlcv: [...row.ohlcv.slice(0, 4).map((price) => 111 + ((price - 4200) * 4 + 1) / step), row.volume],
    }));
  const written = (rows: Row[], notation) =>
    lines(HEADER, rows, (row) => [date(row), ...row.ohlcv.slice(0, 4).map(notation), row.volume]);

  test.each(NOTATIONS)('%s', async (_, step, notation) => {
    expect(await barsOf(written(bonds(step), notation))).toEqual(expected(bonds(step)));
  });

  test('Swiss thousands stay thousands, and where nothing tells the two apart the user does', async () => {
    const swiss = (value: number) => value.toLocaleString('en').replace(',', "'");
    const at = (level: number, scale: number) =>
      days.map((row) => ({
        ...row,
        ohlcv: [...row.ohlcv.slice(0, 4).map((price) => level + scale * Math.round(price - 4200)), row.volume],
      }));
    expect(await barsOf(written(at(11_000, 5), swiss))).toEqual(expected(at(11_000, 5)));
    expect(await barsOf(written(at(110_000, 5), swiss))).toEqual(expected(at(110_000, 5)));
    const narrow = written(at(110_100, 5), swiss);
    await expect(read(narrow)).rejects.toThrow(/"110'100" could be a bond's price.*--decimal 32nds/);
    expect((await barsOf(narrow, { decimal: 'point' }))[0][1]).toBe(110_100);
    expect((await barsOf(narrow, { decimal: '32nds' }))[0][1]).toBe(110 + 10 / 32);
  });

  test('every price that a notation can write is read back exactly', () => {
    const forms = ['32nds', '32nds', '32nds', '32nds', '256ths', '32nds', '32nds', 'point', '8ths'] as const;
    fc.assert(
      fc.property(fc.nat(NOTATIONS.length - 1), fc.integer({ min: 50, max: 199 }), fc.nat(255), (at, points, part) => {
        const [, step, notation] = NOTATIONS[at];
        const price = points + (part % step) / step;
        expect(parseNumber(notation(price), forms[at])).toBe(price);
      }),
      { seed: 19, numRuns: 2000 },
    );
  });
});

describe('dates', () => {
  const on = (locale: string, options: Intl.DateTimeFormatOptions) => {
    const format = new Intl.DateTimeFormat(locale, { timeZone: 'UTC', ...options });
    return (ms: number) => format.format(ms);
  };
  const numeric = { year: 'numeric', month: '2-digit', day: '2-digit' } as const;
  const clock = { hour: 'numeric', minute: '2-digit', second: '2-digit' } as const;
  const WRITERS = [
    ...['en-GB', 'de', 'fr', 'es', 'it', 'pt-BR', 'nl', 'pl', 'ru', 'sv', 'tr', 'ja', 'zh-CN', 'zh-TW', 'ko'].flatMap(
      (locale) => [on(locale, { dateStyle: 'full' }), on(locale, { ...numeric, weekday: 'short' })],
    ),
    on('th-u-nu-latn', numeric),
  ];
  const CLOCK_WRITERS = ['ja', 'zh-CN', 'zh-TW', 'ko'].flatMap((locale) =>
    [true, false].map((hour12) =>
      on(locale, { ...numeric, ...clock, ...(hour12 ? { hour12 } : { hourCycle: 'h23' }) }),
    ),
  );

  test('are read back as any language writes them, with weekdays and 12-hour clocks', () => {
    const parse = stampParser('dmy');
    fc.assert(
      fc.property(fc.nat(20_000), fc.nat(86_399), (day, second) => {
        for (const writer of WRITERS)
          expect([writer(day * DAY_MS), parse(writer(day * DAY_MS))?.wall]).toEqual([
            expect.any(String),
            day * DAY_MS * 1000,
          ]);
        const ms = day * DAY_MS + 1000 * second;
        for (const writer of CLOCK_WRITERS)
          expect([writer(ms), parse(writer(ms))?.wall]).toEqual([expect.any(String), ms * 1000]);
      }),
      { seed: 19, numRuns: 100 },
    );
  });

  test("Taiwan's years, from before they had three digits", async () => {
    const rows = walk(30, DAY_MS, Date.UTC(2010, 11, 20));
    const file = lines(HEADER, rows, (row) => [`${+row.Y - 1911}/${row.M}/${row.D}`, ...row.ohlcv]);
    expect(await barsOf(file)).toEqual(expected(rows));
    expect(await barsOf(file.toSpliced(1, 12).map((line) => line.replaceAll('/', '')))).toEqual(
      expected(rows.slice(12)),
    );
    expect(await barsOf(file.slice(0, 9), { dateOrder: 'roc' })).toEqual(expected(rows.slice(0, 8)));
  });

  test('a weekday before a date does not hide that its month may come first', async () => {
    const file = lines(HEADER, days, (row) => [`"Mon,${row.M}/${row.D}/${row.Y}"`, ...row.ohlcv]);
    expect(await barsOf(file)).toEqual(expected(days));
  });
});

describe('headers and cells that do not fit', () => {
  test('one name over a date and a time, or none over a symbol', async () => {
    const apart = (row: Row) => [date(row), `${row.h}:${row.m}`, ...row.ohlcv];
    expect(await barsOf(lines('Date,Open,High,Low,Close,Volume', minutes, apart))).toEqual(expected(minutes));
    expect(
      await barsOf(lines('Ticker,Date,Open,High,Low,Close,Volume', minutes, (row) => ['ES', ...apart(row)])),
    ).toEqual(expected(minutes));
    expect(await barsOf(lines(HEADER, days, (row) => ['ES', date(row), ...row.ohlcv]))).toEqual(expected(days));
    expect(await barsOf(lines(HEADER, days, (row) => [date(row), '周一', ...row.ohlcv]))).toEqual(expected(days));
    await expect(read(lines(HEADER, days, (row) => [date(row), ...row.ohlcv, 120]))).rejects.toThrow(
      /such as "2024-01-01", /,
    );
  });

  test.each(['Up,Down', 'UpVolume,DownVolume', 'Buy Volume,Sell Volume'])('%s add up to the volume', async (names) => {
    const file = lines(`Time,Open,High,Low,Close,${names}`, minutes, (row) => [
      row.iso,
      ...row.ohlcv.slice(0, 4),
      0.3 * row.volume,
      row.volume - 0.3 * row.volume,
    ]);
    expect(await barsOf(file)).toEqual(expected(minutes));
    const { bars } = await read(file, { interval: '10m' });
    const [up, down] = bars.columns.values();
    expect(up.map((value, row) => value + down[row])).toEqual(bars.volume);
  });

  test('a column that cannot be read is quoted, and no other takes its place', async () => {
    const odd = (row: Row) => [date(row), ...row.ohlcv.slice(0, 4).map((price) => `${price}¤¤x`), row.volume];
    await expect(read(lines(HEADER, days, odd))).rejects.toThrow(`"${days[0].open}¤¤x" in open is not a number`);
    await expect(read(lines('Päivä,Avaus,Ylin,Alin,Päätös,Vaihto', days, odd))).rejects.toThrow(
      /in Avaus is not a number/,
    );
    const close = days.map((row) => new Uint8Array(Float64Array.of(row.close).buffer));
    const table = tableFromArrays({ time: days.map(date), close }, { types: { close: binary() } });
    await expect(read(tableToIPC(table, { format: 'file' }) as Uint8Array)).rejects.toThrow(/close holds bytes/);
  });

  test('a grouped volume beside prices of three decimals; but not the other way round', async () => {
    const file = (price: string, volume: string) => [
      'time,close,volume',
      ...days.map((row) => `${date(row)},${price},${volume}`),
    ];
    expect((await barsOf(file('148.171', '"61,546"')))[0].slice(4)).toEqual([148.171, 61_546]);
    await expect(read(file('"61,546"', '148.171'))).rejects.toThrow(/--decimal/);
  });
});

describe('fuzzing', () => {
  const piece = fc.constantFrom(
    ...'0123456789',
    ...`'’^-+/:., ()½年月日時分万`,
    '110',
    '2024',
    '113',
    'Mon',
    'mar',
    '下午',
    '/32',
  );
  test('no text gives a number or a time that is not finite', () => {
    const parsers = DATE_ORDERS.map(stampParser);
    fc.assert(
      fc.property(fc.string({ unit: piece, maxLength: 12 }), (text) => {
        for (const form of ['point', 'comma', '32nds', '256ths', '8ths'] as const)
          expect(Math.abs(parseNumber(text, form))).not.toBe(Infinity);
        const fraction = parseNumber(text, '32nds');
        if (!Number.isNaN(fraction)) expect(Math.floor(fraction)).toBe(parseInt(text));
        for (const parse of parsers) expect(Number.isSafeInteger(parse(text)?.wall ?? 0)).toBe(true);
      }),
      { seed: 19, numRuns: 4000 },
    );
  });

  test('damaged bytes in a code page give sound bars or a refusal', async () => {
    const text = lines('日付,始値,高値,安値,終値,出来高', days, (row) => [
      `${row.Y}年${row.M}月${row.D}日(月)`,
      ...row.ohlcv,
    ]).join('\n');
    const sound = encoded(text, 'shift_jis');
    await fc.assert(
      fc.asyncProperty(fc.array(fc.tuple(fc.nat(sound.length - 1), fc.nat(255)), { maxLength: 6 }), async (changes) => {
        const bytes = Uint8Array.from(sound);
        for (const [at, byte] of changes) bytes[at] = byte;
        const rows = await barsOf(bytes).catch((error) => (error instanceof UserError ? [] : Promise.reject(error)));
        for (const [, open, high, low, close] of rows)
          expect(low <= Math.min(open, close) && high >= Math.max(open, close)).toBe(true);
      }),
      { seed: 19, numRuns: 60 },
    );
  });
});
