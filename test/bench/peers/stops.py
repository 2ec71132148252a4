"""vectorbt's trades under stops, for bars and positions in a JSON file. Orders fill at the close.

usage: stops.py FILE
"""
import json
import sys

import numpy as np
import pandas as pd
import vectorbt as vbt


def wilder_atr(high, low, close, bars=14):
    before = close.shift()
    ranges = np.maximum(high, before) - np.minimum(low, before)
    ranges.iloc[bars] = ranges.iloc[1:bars + 1].mean()
    ranges.iloc[:bars] = np.nan
    return ranges.ewm(alpha=1 / bars, adjust=False).mean()


def trades(given, stops):
    open_, high, low, close, side = (pd.Series(given[name], dtype=float) for name in ["open", "high", "low", "close", "side"])
    changed = side != side.shift(fill_value=0)

    def fraction(distance):
        if not isinstance(distance, str):
            return np.nan if distance is None else distance
        return float(distance[:-3]) * wilder_atr(high, low, close) / (close * (1 + side * given["slippage"]))

    made = vbt.Portfolio.from_signals(
        close, changed & (side > 0), side == 0, changed & (side < 0), side == 0, open=open_, high=high, low=low,
        size=1, init_cash=1e12, fees=given["rate"], slippage=given["slippage"],
        sl_stop=fraction(stops.get("stopLoss") or stops.get("trailingStop")), sl_trail="trailingStop" in stops,
        tp_stop=fraction(stops.get("takeProfit")), stop_entry_price="fillprice", stop_exit_price="stopmarket")
    return made.trades.records[["entry_idx", "exit_idx", "exit_price", "pnl"]].values.tolist()


if __name__ == "__main__":
    with open(sys.argv[1]) as file:
        given = json.load(file)
    print(json.dumps({"trades": [trades(given, stops) for stops in given["stops"]]}))
