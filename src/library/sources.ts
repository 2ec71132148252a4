// What a backtest and a session have in common: one source of positions, and its trades.
import { UserError } from '../contract/errors';
import type { SignalSource } from '../simulation/signals';
import type { Held } from './bars';
import { Handles } from './calls';
import type { TradeFigures } from './types';

interface HeldStudy {
  bars: Held;
  /** @param given the settings that are to differ from its own */
  sourceWith(given: Record<string, unknown>): Promise<SignalSource>;
}

export const heldStudies = new Handles<HeldStudy>('study');

export function chosenSource<Kind extends 'model' | 'rule' | 'positions' | 'study'>(
  options: Partial<Record<NoInfer<Kind>, unknown>>,
  kinds: Kind[],
): Kind {
  const given = kinds.filter((kind) => options[kind] !== undefined);
  if (given.length !== 1) throw new UserError('not-one-source', { kinds });
  return given[0];
}

export function figuresOf(trade: TradeFigures): TradeFigures {
  const { side, entryPrice, exitPrice, exitReason, units, fees, profit, mae, mfe } = trade;
  return { side, entryPrice, exitPrice, exitReason, units, fees, profit, mae, mfe };
}
