import type { Sketch } from '../contract/datasets';
import type { Bars } from './bars';

const CANDLES = 240;

/** Joins neighbouring bars until they fit a small chart, keeping every high and low. */
export function sketchOf({ time, open, high, low, close }: Bars): Sketch {
  const size = Math.ceil(time.length / CANDLES);
  return Array.from({ length: Math.ceil(time.length / size) }, (_, index) => {
    const [start, end] = [index * size, Math.min(time.length, (index + 1) * size)];
    const candle = { time: time[start], open: open[start], high: -Infinity, low: Infinity, close: close[end - 1] };
    for (let row = start; row < end; row++) {
      candle.high = Math.max(candle.high, high[row]);
      candle.low = Math.min(candle.low, low[row]);
    }
    return candle;
  });
}
