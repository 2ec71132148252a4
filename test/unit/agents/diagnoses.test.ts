import { expect, test } from 'vitest';
import { diagnose } from '../../../src/training/diagnoses';

const healthy = { bars: 1000, netProfit: 500, costs: 100, trades: 40, long: 0.5, short: 0.45, standardError: 50 };
const checkpoint = (validation = {}, train = {}) => ({
  train: { ...healthy, ...train },
  validation: { ...healthy, ...validation },
});
const faults = (history, kept?) => diagnose({ history, curve: [] }, kept).map(({ fault }) => fault);

test.each([
  ['stopped-trading', { netProfit: 0, costs: 0, trades: 0, long: 0, short: 0 }],
  ['stuck-long', { trades: 1, long: 1, short: 0 }],
  ['stuck-short', { trades: 2, long: 0.01, short: 0.97 }],
  ['churning', { netProfit: -200, costs: 900 }],
])('%s is named once it has lasted three checkpoints, or if it is in the weights kept', (fault, outcome) => {
  const faulty = checkpoint(outcome);
  expect(faults([checkpoint(), faulty, faulty])).toEqual([]);
  expect(faults([faulty, faulty, faulty])).toEqual([fault]);
  expect(faults([faulty, faulty, faulty, checkpoint()])).toEqual([]);
  expect(faults([faulty, checkpoint()], faulty)).toEqual([fault]);
});

test('overfitting is training profit rising while validation falls, each by more than a standard error', () => {
  const after = (validation, train) => [
    checkpoint(),
    ...Array(3).fill(checkpoint({ netProfit: validation }, { netProfit: train })),
  ];
  expect(faults(after(300, 900))).toEqual(['overfitting']);
  expect(faults(after(480, 900))).toEqual([]);
  expect(faults(after(300, 300))).toEqual([]);
});

test("PPO's readings name updates that are too large, and a critic that stays worse than a constant", () => {
  const sound = { approxKl: 0.01, clipFraction: 0.08, explainedVariance: 0.1 };
  const faultsOf = (...points) =>
    diagnose({ history: [], curve: points.map((point) => ({ ...sound, ...point })) }).map(({ fault }) => fault);
  const poor = { explainedVariance: -0.4 };
  expect(faultsOf({}, {}, {})).toEqual([]);
  expect(faultsOf({ approxKl: 0.3 }, {}, {})).toEqual(['unstable-updates']);
  expect(faultsOf({}, { clipFraction: 0.4 })).toEqual(['unstable-updates']);
  expect(faultsOf({}, poor, poor)).toEqual([]);
  expect(faultsOf(poor, poor, poor)).toEqual(['poor-critic']);
});
