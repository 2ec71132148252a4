// How a member's position became a weight, and what was filled, in words.
import type { AllocationStep } from '../contract/contributions';
import type { Allocation } from '../contract/inspection';
import type { AccountConfig } from '../contract/results';
import { formatWeight } from './contributions';
import { percent } from './format';
import { describeLevels } from './stops';

const STEPS: Record<Exclude<AllocationStep, 'sized'>, { label: string; help: string }> = {
  correlation: {
    label: 'After correlations',
    help: 'Members that move together share one bet. A member can be turned to the other side, to hedge the others.',
  },
  neutral: { label: 'Made market neutral', help: 'Every weight is shifted, so that longs and shorts are equal.' },
  target: {
    label: 'Scaled to the target',
    help: 'All weights are scaled together, towards the volatility target. Positions that are all faint stay under it.',
  },
  band: {
    label: 'Held in the no-trade band',
    help: 'To save costs, a weight moves only to the near edge of a band around what is wanted.',
  },
  'max-weight': { label: 'Cut to the max weight', help: 'No member may have more.' },
  limits: {
    label: "Cut to the portfolio's limits",
    help: 'Weights are cut together, to the limit on leverage, or to keep the two sides equal.',
  },
};

export function describeStep(step: AllocationStep, { method, volatility }: Allocation) {
  if (step !== 'sized') return STEPS[step];
  if (method === 'none') return { label: 'As given', help: 'The position is taken as the weight.' };
  if (method === 'equal-weight')
    return { label: 'At an equal share', help: 'The position, over the number of members.' };
  return {
    label: `Sized for ${percent(volatility ?? 0, 1)} volatility`,
    help: 'The position × 15% / its annual volatility, over the number of members that take part.',
  };
}

function whyNone({ volatility, isOver }: Allocation, position: number, { longOnly }: AccountConfig): string | false {
  if (isOver) return 'The portfolio was ruined, and holds nothing.';
  if (position === 0) return false;
  if (volatility === 0) return 'It takes no part: its volatility is not measured yet, or this is its last bar.';
  return longOnly && position < 0 && 'The portfolio is long only, so a short counts as flat.';
}

function outcomeOf({ order, stoppedBy, weight }: Allocation): (string | false)[] {
  if (!order) return [];
  const isMoved = formatWeight(order.weight) !== formatWeight(weight);
  const isOff = order.held !== null && Math.abs(order.held - order.weight) > 0.15 * Math.abs(order.weight);
  return [
    isMoved &&
      `Its market was shut before then, and the other members moved its weight to ${formatWeight(order.weight)}.`,
    stoppedBy
      ? `${describeLevels({ stoppedBy })}${order.weight ? ' That side is not traded until the weight leaves it.' : ''}`
      : isOff && 'Whole lots, trading hours or a bar with no trade can keep what is held from the weight.',
  ];
}

/** @param when writes the time of a bar */
export function allocationNotes(
  allocation: Allocation,
  position: number,
  config: AccountConfig,
  when: (time: number) => string,
): string[] {
  const { order, weight, isOver, endsAtFill } = allocation;
  if (order && endsAtFill && !isOver)
    return [
      `Its bars end at the next close, of ${when(order.time)}. Any position is closed there, and no order is filled.`,
    ];
  const fill = !order
    ? 'The range ends before an order could be filled.'
    : config.portfolio?.fillsAtNextClose
      ? `An order waits for the next close, of ${when(order.time)}, since the members' bars may close hours apart.`
      : config.fill === 'close'
        ? 'An order fills at this close (optimistic).'
        : `An order fills at the next open, of ${when(order.time)}.`;
  return [
    whyNone(allocation, position, config),
    weight !== 0 &&
      Math.sign(weight) !== Math.sign(position) &&
      'The allocation, not its own position, put it on this side.',
    ...(isOver ? [] : [fill, ...outcomeOf(allocation)]),
  ].filter((note) => note !== false);
}
