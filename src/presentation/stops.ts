import { type ExitReason, STOP_KEYS, type StopDistance, type StopKey, type StopSettings } from '../contract/stops';
import { formatPrice, rounded } from './format';

export const EXIT_LABELS: Record<ExitReason, string> = {
  signal: 'Signal',
  'stop-loss': 'Stop loss',
  'trailing-stop': 'Trailing stop',
  'take-profit': 'Take profit',
  'session-end': 'Session end',
  'last-bar': 'Its last bar',
  ruin: 'Ruin',
};

const NAMES: Record<StopKey, string> = {
  stopLoss: 'stop loss',
  takeProfit: 'take profit',
  trailingStop: 'trailing stop',
};

const describeDistance = (distance: StopDistance): string =>
  typeof distance === 'string' ? `${parseFloat(distance)} ATR` : `${rounded(100 * distance, 9)}%`;

export const describeStops = (settings: StopSettings): string[] =>
  STOP_KEYS.flatMap((key) => (settings[key] ? `${NAMES[key]} ${describeDistance(settings[key])}` : []));

interface Levels {
  stop?: number | null;
  target?: number | null;
  stoppedBy?: ExitReason | null;
}

/** A sentence, or nothing. */
export function describeLevels({ stop = null, target = null, stoppedBy }: Levels): string {
  if (stoppedBy) return `The ${EXIT_LABELS[stoppedBy].toLowerCase()} closed the last trade.`;
  const levels = [
    stop !== null && `Stop at ${formatPrice(stop)}.`,
    target !== null && `Target at ${formatPrice(target)}.`,
  ];
  return levels.filter(Boolean).join(' ');
}
