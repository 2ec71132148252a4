// Why a position is not simply what its source chose.
import type { Cause } from '../contract/inspection';

export const CAUSES: Record<Cause, string> = {
  ruin: 'The account has been ruined, so it trades no more.',
  'session-end': 'The session ends here, and the account must be flat by the close. No signal is traded at this bar.',
  'outside-hours': 'An order would be filled outside the trading hours, so the position stays as it is.',
  'long-only': 'The signal is short, and the account is long only.',
  unsure: 'No action is as likely as the confidence setting asks, so the position stays as it is.',
  ensemble: "The position is the median of the ensemble's members. The probabilities are their mean.",
  'range-start': 'Each range is an account of its own, and starts flat.',
  'range-end': 'The range ends here, so this order is not filled.',
};

/** Under these, the probabilities and inputs did not decide the position. */
export const isOverruled = (causes: Cause[]): boolean =>
  causes.some((cause) => cause === 'ruin' || cause === 'session-end' || cause === 'outside-hours');
