import type { Diagnosis, TrainingPoint } from '../contract/events';
import { message } from '../contract/messages';
import type { Evaluation, Outcome } from './evaluation';

/** A fault is named once it has shown at this many checkpoints running, since early policies wander. */
const PATIENCE = 3;
/** Sound runs stay well under both. */
const [HIGH_KL, HIGH_CLIP_FRACTION] = [0.05, 0.3];
/** Under this, the critic is clearly worse than a constant. */
const LOW_EXPLAINED_VARIANCE = -0.1;

const found = (fault: Diagnosis['fault'], finding: Diagnosis['finding']): Diagnosis => ({
  fault,
  finding,
  advice: message('fault-advice', { fault }),
});

const KEPT_FLAT = found('stopped-trading', message('kept-flat'));

/** What is wrong with the way that one checkpoint trades. */
const faultOf = ({ train, validation }: Evaluation): Diagnosis | null =>
  faultIn(validation ?? train, validation ? 'validation' : 'training');

export function faultIn(
  { long, short, trades, netProfit, costs }: Outcome,
  range: 'validation' | 'training',
): Diagnosis | null {
  if (long + short < 0.02) return found('stopped-trading', message('stopped-trading', { range, trades }));
  if (trades <= 3 && Math.min(long, short) < 0.05 * Math.max(long, short) && Math.max(long, short) > 0.5) {
    const side = long > short ? 'long' : 'short';
    return found(`stuck-${side}`, message('stuck-on-side', { range, side }));
  }
  const gross = netProfit + costs;
  if (trades > 3 && gross > 0 && costs > 0.8 * gross) {
    return found('churning', message('churning', { range, costsOverGross: costs / gross }));
  }
  return null;
}

/** Training profit has risen since validation's peak, while validation has fallen by more than a standard error. */
function overfitting(history: Evaluation[]): Diagnosis | null {
  const validated = history.flatMap(({ train, validation }) => (validation ? [{ train, validation }] : []));
  if (validated.length <= PATIENCE) return null;
  const peak = validated.reduce((best, next) => (next.validation.netProfit > best.validation.netProfit ? next : best));
  const overfits = ({ train, validation }: (typeof validated)[number]): boolean =>
    train.netProfit > peak.train.netProfit + train.standardError &&
    validation.netProfit < peak.validation.netProfit - validation.standardError;
  return validated.slice(-PATIENCE).every(overfits) ? found('overfitting', message('overfitting')) : null;
}

/** At any point of the run, since a policy that has been thrown far often stops moving afterwards. */
function unstableUpdates(curve: TrainingPoint[]): Diagnosis | null {
  const unstable = curve.flatMap(({ approxKl = 0, clipFraction = 0 }) =>
    approxKl > HIGH_KL || clipFraction > HIGH_CLIP_FRACTION ? [{ approxKl, clipFraction }] : [],
  );
  if (unstable.length === 0) return null;
  const worst = unstable.reduce((most, next) => (next.approxKl > most.approxKl ? next : most));
  return found('unstable-updates', message('unstable-updates', worst));
}

function poorCritic(curve: TrainingPoint[]): Diagnosis | null {
  const recent = curve.slice(-PATIENCE).map(({ explainedVariance = 0 }) => explainedVariance);
  if (recent.length < PATIENCE || Math.max(...recent) >= LOW_EXPLAINED_VARIANCE) return null;
  return found('poor-critic', message('poor-critic', { explainedVariance: recent[PATIENCE - 1] }));
}

/** The faults that hold at the latest checkpoint. Given the one kept, they are that one's. */
export function diagnose(
  { history, curve }: { history: Evaluation[]; curve: TrainingPoint[] },
  kept?: Evaluation | 'flat',
): Diagnosis[] {
  const recent = history.slice(-PATIENCE).map(faultOf);
  const persists = recent.length === PATIENCE && recent.every((each) => each?.fault === recent[0]?.fault);
  const fault = kept === 'flat' ? KEPT_FLAT : kept ? faultOf(kept) : persists ? recent[PATIENCE - 1] : null;
  return [fault, overfitting(history), unstableUpdates(curve), poorCritic(curve)].filter((each) => each !== null);
}
