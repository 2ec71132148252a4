"""Holdout's formulas in TA-Lib and in pandas.

usage: indicators.py time FILE | fixture

FILE holds the open, high, low, close and volume, one after another, as float64. `time` gives the best of three runs,
and writes TA-Lib's values beside FILE. `fixture` prints test/unit/features/ta-lib.json, from bars of its own making.
"""
import json
import sys
import time

import numpy as np
import pandas as pd
import talib as ta


def in_talib(o, h, l, c, v):
    return {
        "sma(close, 20)": lambda: ta.SMA(c, 20),
        "sma(close, 200)": lambda: ta.SMA(c, 200),
        "ema(close, 12)": lambda: ta.EMA(c, 12),
        "ema(close, 100)": lambda: ta.EMA(c, 100),
        "std(close, 20)": lambda: ta.STDDEV(c, 20),
        "zscore(close, 50)": lambda: (c - ta.SMA(c, 50)) / ta.STDDEV(c, 50),
        "rsi(close, 14)": lambda: ta.RSI(c, 14),
        "rsi(close, 2)": lambda: ta.RSI(c, 2),
        "macd(close, 12, 26)": lambda: ta.MACD(c, 12, 26, 9)[0],
        "atr(14)": lambda: ta.ATR(h, l, c, 14),
        "highest(high, 55)": lambda: ta.MAX(h, 55),
        "lowest(low, 55)": lambda: ta.MIN(l, 55),
        "change(close, 10)": lambda: ta.MOM(c, 10),
        "roc(close, 24)": lambda: ta.ROC(c, 24),
        "bbUpper(close, 30, 2)": lambda: ta.BBANDS(c, 30, 2, 2)[0],
        "stoch(14, 3)": lambda: ta.STOCHF(h, l, c, 14, 3)[1],
        "volume / sma(volume, 100)": lambda: v / ta.SMA(v, 100),
        "corr(close, volume, 50)": lambda: ta.CORREL(c, v, 50),
        "obv()": lambda: ta.OBV(c, v),
        "sign(ema(close, 9) - ema(close, 21))": lambda: np.sign(ta.EMA(c, 9) - ta.EMA(c, 21)),
    }


def only_in_talib(o, h, l, c, v):
    """The rest of what the two have in common, which is compared but not timed."""
    return {
        "wma(close, 20)": lambda: ta.WMA(c, 20),
        "dema(close, 10)": lambda: ta.DEMA(c, 10),
        "tema(close, 10)": lambda: ta.TEMA(c, 10),
        "kama(close, 10)": lambda: ta.KAMA(c, 10),
        "hma(close, 16)": lambda: ta.WMA(2 * ta.WMA(c, 8) - ta.WMA(c, 16), 4),
        "rma(close, 7)": lambda: pd.Series(np.r_[[np.nan] * 6, c[:7].mean(), c[7:]]).ewm(alpha=1 / 7, adjust=False).mean().values,
        "trix(close, 9)": lambda: ta.TRIX(c, 9),
        "sum(volume, 30)": lambda: ta.SUM(v, 30),
        "slope(close, 14)": lambda: ta.LINEARREG_SLOPE(c, 14),
        "macdSignal(close, 12, 26, 9)": lambda: ta.MACD(c, 12, 26, 9)[1],
        "macdHist(close, 12, 26)": lambda: ta.MACD(c, 12, 26, 9)[2],
        "bbLower(close, 20, 1.5)": lambda: ta.BBANDS(c, 20, 1.5, 1.5)[2],
        "stochRsi(close, 14, 5)": lambda: ta.STOCHRSI(c, 14, 5, 1)[0],
        "stoch(14)": lambda: ta.STOCHF(h, l, c, 14, 1)[0],
        "stochSignal(14, 3, 3)": lambda: ta.STOCH(h, l, c, 14, 3, 0, 3, 0)[1],
        "willr(14)": lambda: ta.WILLR(h, l, c, 14),
        "cci(20)": lambda: ta.CCI(h, l, c, 20),
        "adx(14)": lambda: ta.ADX(h, l, c, 14),
        "plusDI(14)": lambda: ta.PLUS_DI(h, l, c, 14),
        "minusDI(14)": lambda: ta.MINUS_DI(h, l, c, 14),
        "aroonUp(25)": lambda: ta.AROON(h, l, 25)[1],
        "aroonDown(25)": lambda: ta.AROON(h, l, 25)[0],
        "sar(0.02, 0.2)": lambda: ta.SAR(h, l, 0.02, 0.2),
        "tr()": lambda: ta.TRANGE(h, l, c),
        "natr(14)": lambda: ta.NATR(h, l, c, 14),
        "mfi(14)": lambda: ta.MFI(h, l, c, v, 14),
        "ad()": lambda: ta.AD(h, l, c, v),
        "hl2": lambda: ta.MEDPRICE(h, l),
        "hlc3": lambda: ta.TYPPRICE(h, l, c),
        "ema(rsi(close, 14), 5)": lambda: ta.EMA(ta.RSI(c, 14), 5),
    }


def in_pandas(o, h, l, c, v):
    """The same twenty, in the same order, as they are usually written. Their first values differ from TA-Lib's."""

    def ema(x, n):
        return x.ewm(span=n, adjust=False).mean()

    def wilder(x, n):
        return x.ewm(alpha=1 / n, adjust=False).mean()

    def rsi(n):
        move = c.diff()
        return 100 * wilder(np.maximum(move, 0), n) / wilder(move.abs(), n)

    def atr(n):
        before = c.shift()
        return wilder(np.maximum(h, before) - np.minimum(l, before), n)

    def stoch(n, k):
        bottom = l.rolling(n).min()
        return (100 * (c - bottom) / (h.rolling(n).max() - bottom)).rolling(k).mean()

    return [
        lambda: c.rolling(20).mean(),
        lambda: c.rolling(200).mean(),
        lambda: ema(c, 12),
        lambda: ema(c, 100),
        lambda: c.rolling(20).std(ddof=0),
        lambda: (c - c.rolling(50).mean()) / c.rolling(50).std(ddof=0),
        lambda: rsi(14),
        lambda: rsi(2),
        lambda: ema(c, 12) - ema(c, 26),
        lambda: atr(14),
        lambda: h.rolling(55).max(),
        lambda: l.rolling(55).min(),
        lambda: c.diff(10),
        lambda: 100 * (c / c.shift(24) - 1),
        lambda: c.rolling(30).mean() + 2 * c.rolling(30).std(ddof=0),
        lambda: stoch(14, 3),
        lambda: v / v.rolling(100).mean(),
        lambda: c.rolling(50).corr(v),
        lambda: (np.sign(c.diff()).fillna(1) * v).cumsum(),
        lambda: np.sign(ema(c, 9) - ema(c, 21)),
    ]


def best(works):
    """Seconds on the clock and on the processor. All the results are kept until the last is made, as a table needs."""
    times = []
    for _ in range(4):
        start = np.array([time.perf_counter(), time.process_time()])
        results = [work() for work in works]
        times.append(np.array([time.perf_counter(), time.process_time()]) - start)
        del results
    return np.min(times[1:], axis=0).tolist()


def timed(file):
    columns = np.fromfile(file).reshape(5, -1)
    formulas = in_talib(*columns)
    np.stack([work() for work in formulas.values()]).tofile(file + ".talib")
    return {
        "formulas": list(formulas),
        "talibSeconds": best(formulas.values()),
        "pandasSeconds": best(in_pandas(*map(pd.Series, columns))),
        "versions": f"pandas {pd.__version__}, TA-Lib {ta.__version__}",
    }


def fixture():
    """Coarse prices, so that ties are common, and a stretch in which nothing moves."""
    rng = np.random.default_rng(1)
    moves = rng.integers(-6, 7, 260)
    moves[120:150] = 0
    c = 400 + moves.cumsum()
    o = np.r_[400, c[:-1]]
    wicks = rng.integers(0, 4, (2, len(c))) * (moves != 0)
    prices = [o, np.maximum(o, c) + wicks[0], np.minimum(o, c) - wicks[1], c]
    columns = [price / 4 for price in prices] + [rng.integers(0, 900, len(c)).astype(float)]
    expected = {}
    for formula, work in {**in_talib(*columns), **only_in_talib(*columns)}.items():
        values = work()
        first = int(np.argmax(~np.isnan(values)))
        rows = sorted({first, first + 1, first + 2, 119, 149, 151, 210, len(c) - 1} - set(range(first)))
        expected[formula] = {row: float(f"{values[row]:.12g}") for row in rows}
    bars = dict(zip(["open", "high", "low", "close", "volume"], (column.tolist() for column in columns)))
    return {"version": ta.__version__, "bars": bars, "expected": expected}


if __name__ == "__main__":
    print(json.dumps({"time": timed, "fixture": fixture}[sys.argv[1]](*sys.argv[2:])))
