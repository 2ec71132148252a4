// Ready-made sets of well-known indicators. None depends on the level of price or of volume.
// A model stores the formulas and not the set's name, so a set may change.
import { DAY, HOUR } from '../contract/time';

interface IndicatorSet {
  label: string;
  help: string;
  /** @param interval the length of the dataset's bars; 0 for ticks */
  formulas(interval: number): string[];
}

function longerLengths(interval: number): string[] {
  if (interval < HOUR) return ['1h', '1d'];
  if (interval < DAY) return ['1d', '1w'];
  return interval < 7 * DAY ? ['1w', '1mo'] : ['3mo'];
}

export const INDICATOR_SETS = new Map<string, IndicatorSet>(
  Object.entries({
    'ta-trend': {
      label: 'Trend',
      help: 'Moving averages, MACD, ADX and Aroon',
      formulas: () => [
        '(close - ema(close, 20)) / atr(14)',
        '(sma(close, 50) - sma(close, 200)) / atr(50)',
        'macdHist(close, 12, 26) / atr(14)',
        'plusDI(14) - minusDI(14)',
        'adx(14)',
        'aroonUp(25) - aroonDown(25)',
      ],
    },
    'ta-oscillators': {
      label: 'Oscillators',
      help: 'RSI, stochastic, CCI and Bollinger %B',
      formulas: () => ['rsi(close, 2)', 'rsi(close, 14)', 'stoch(14, 3)', 'cci(20)', 'bbPercent(close, 20)'],
    },
    'ta-volatility': {
      label: 'Volatility',
      help: 'ATR, Bollinger width and the Donchian channel',
      formulas: () => [
        'natr(14)',
        'atr(5) / atr(50)',
        'bbWidth(close, 20)',
        '(highest(high, 20) - lowest(low, 20)) / atr(14)',
      ],
    },
    'ta-volume': {
      label: 'Volume',
      help: 'Relative volume, MFI, on-balance volume, Chaikin money flow and VWAP',
      formulas: () => [
        'volume / sma(volume, 20)',
        'mfi(14)',
        'change(obv(), 20) / sum(volume, 20)',
        'change(ad(), 20) / sum(volume, 20)',
        '(close - vwap(20)) / atr(14)',
      ],
    },
    'ta-longer': {
      label: 'Longer bars',
      help: 'The last return, RSI and z-score on longer bars',
      formulas: (interval) =>
        longerLengths(interval).flatMap((length) =>
          ['roc(close, 1)', 'rsi(close, 14)', 'zscore(close, 10)'].map((inner) => `on("${length}", ${inner})`),
        ),
    },
  } satisfies Record<string, IndicatorSet>),
);
