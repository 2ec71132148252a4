// Pairs of daily returns whose true difference in Sharpe ratio is known.
import type { Random } from '../../src/market/random';

interface Case {
  correlation: number;
  /** The part of each shock that lasts into the next day. */
  autocorrelation?: number;
  /** Volatility that clusters, and so fat tails. */
  isWild?: boolean;
  isOtherFlat?: boolean;
  /** The fraction of days on which the first side holds a position. */
  exposure?: number;
}

export const CASES: Record<string, Case> = {
  normal: { correlation: 0 },
  alike: { correlation: 0.9 },
  fatTails: { correlation: 0.5, isWild: true },
  autocorrelated: { correlation: 0.5, autocorrelation: 0.4 },
  both: { correlation: 0.5, autocorrelation: 0.3, isWild: true },
  flatSide: { correlation: 0, isWild: true, isOtherFlat: true },
  sparse: { correlation: 0.5, isWild: true, exposure: 0.3 },
};

const [OWN_SHARPE, OTHER_SHARPE] = [0.1, 0.04];
const [HEAT, HEAT_KEPT, BURST] = [0.45, 0.95, 0.4];

export function pairOf(given: Case, days: number, random: Random) {
  const { correlation, autocorrelation = 0, isWild, isOtherFlat, exposure = 1 } = given;
  const blend = (old: number, kept: number, fresh = random.normal()) => kept * old + Math.sqrt(1 - kept ** 2) * fresh;
  const [own, other] = [new Float64Array(days), new Float64Array(days)];
  for (let day = -50, heat = random.normal(), first = 0, second = 0; day < days; day++) {
    heat = blend(heat, HEAT_KEPT);
    // Its square has a mean of 1.
    const volatility = isWild ? Math.exp(HEAT * heat + BURST * random.normal() - HEAT ** 2 - BURST ** 2) : 1;
    const shock = random.normal();
    first = blend(first, autocorrelation, volatility * shock);
    second = blend(second, autocorrelation, volatility * blend(shock, correlation));
    if (day < 0) continue;
    own[day] = random.uniform() < exposure ? OWN_SHARPE + first : 0;
    other[day] = isOtherFlat ? 0 : 3 * (OTHER_SHARPE + second);
  }
  const ownMean = exposure * OWN_SHARPE;
  const ownSharpe = ownMean / Math.sqrt(exposure * (1 + OWN_SHARPE ** 2) - ownMean ** 2);
  return { own, other, truth: ownSharpe - (isOtherFlat ? 0 : OTHER_SHARPE) };
}
