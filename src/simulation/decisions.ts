// A model's decisions on a dataset: one pass from the first bar, made once and cached.
import { isDeepStrictEqual } from 'node:util';
import { Ensemble, ensembleDecisions } from '../agents/ensemble';
import type { Decisions } from '../agents/policy';
import { createPolicy } from '../agents/registry';
import { mayReenter, stepUnderStops, type StoppedDecisions, withOverruling } from '../agents/stopped-policy';
import { hasStops } from '../contract/stops';
import { withCrossSections } from '../features/cross-sections';
import { buildFeatures, type FeatureTable } from '../features/table';
import { byMember, widthOf } from '../market/basket';
import type { Market } from '../market/bars';
import { sliceMarket } from '../market/ranges';
import { isCached, readCached, writeCached } from '../workspace/cache';
import { marketKey } from '../workspace/markets';
import { hashOf } from '../workspace/hash';
import { formulasKey } from '../workspace/joins';
import type { Store } from '../workspace/store';
import type { Strategy } from './strategy';

/** Raised when the same bars and hours give other decisions, so that cached ones are made again. */
const RULES_VERSION = 3;

/** Equal keys mean equal decisions. */
export function decisionsKey(strategy: Strategy): string {
  const {
    model: { info, members },
    dataset,
    accounting,
    policySettings,
    rows,
  } = strategy;
  const parts = members.map(({ design, scaler }) => [design, scaler]);
  const own = [info.weightsHash, info.features, parts, policySettings, marketKey(dataset), rows, RULES_VERSION];
  // Stops are set from fills, so under them the costs bear on decisions too.
  const stops = hasStops(accounting) ? [{ ...accounting, assumed: [], stated: {} }] : [];
  return hashOf([...own, ...formulasKey(dataset, info.features), ...stops]);
}

/** The bars that a strategy's pass runs over: in a study, only its fold's. */
export const barsOfPass = ({ rows }: Strategy, market: Market): Market => (rows ? sliceMarket(market, rows) : market);

export const hasDecisions = (workspace: string, strategy: Strategy): boolean =>
  isCached(workspace, decisionsKey(strategy));

/** A model's decisions, with those of each member that had a say. Under stops its positions are what they left of those. */
export type ModelDecisions = Decisions & Partial<Pick<StoppedDecisions, 'overruled'>> & { members: Decisions[] };

type Member = Strategy['model']['members'][number];

/** Each member's features in turn. Neighbours that have one scaler share a table. */
function* tablesOf({ model }: Strategy, market: Market, first?: FeatureTable): Generator<[Member, FeatureTable]> {
  let table = first;
  for (const [index, member] of model.members.entries()) {
    if (!table || !isDeepStrictEqual(member.scaler, model.members[Math.max(0, index - 1)].scaler)) {
      ({ table } = buildFeatures(market, model.info.features, member.scaler));
    }
    yield [member, table];
  }
}

/** A model's members, loaded and with no memory. A single model is an ensemble of one. */
export async function ensembleOf({
  model,
  policySettings,
}: Pick<Strategy, 'model' | 'policySettings'>): Promise<Ensemble> {
  const members = await Promise.all(
    model.members.map(async ({ design, weights }) => {
      const policy = await createPolicy(design, policySettings.backend);
      policy.load(weights, policySettings);
      return policy;
    }),
  );
  return new Ensemble(members);
}

/**
 * Each instrument is decided on its own bars, with the same weights and a memory of its own. The portfolio decides which side
 * it is held on, so no policy hears of a stop. Only positions are kept: an instrument is explained by deciding it again.
 */
async function decideBasket(strategy: Strategy, market: Market): Promise<ModelDecisions> {
  const { model, policySettings: settings } = strategy;
  const policies = await Promise.all(model.members.map(({ design }) => createPolicy(design, settings.backend)));
  const positions = byMember(withCrossSections(market, model.info.features), (own) => {
    const rows = { start: 0, end: own.bars.time.length };
    const each = Array.from(tablesOf(strategy, own), ([{ weights }, features], index) =>
      policies[index].decide(weights, { market: own, features, settings }, rows),
    );
    return ensembleDecisions(each).positions;
  });
  return onlyPositions(positions);
}

const onlyPositions = (positions: Float32Array): ModelDecisions => ({
  ...{ positions, outputs: new Float32Array(0), states: new Float32Array(0) },
  members: [],
});

/** @param features the first member's table, where the caller has it already */
export async function decide(strategy: Strategy, market: Market, features?: FeatureTable): Promise<ModelDecisions> {
  if (market.basket) return decideBasket(strategy, market);
  const rows = { start: 0, end: market.bars.time.length };
  const { accounting, policySettings } = strategy;
  let tables: Iterable<[Member, FeatureTable]> = tablesOf(strategy, market, features);
  let stopped: StoppedDecisions | undefined;
  // Stops tie the members together, so a first pass steps them side by side. The second keeps what explains each.
  if (hasStops(accounting)) {
    const all = (tables = [...tables]).map(([, table]) => table);
    const reenters = mayReenter(strategy.model.members);
    stopped = stepUnderStops(await ensembleOf(strategy), market, accounting, all, rows, reenters);
  }
  const seen = withOverruling(market, stopped?.overruled);
  const members: Decisions[] = [];
  for (const [{ design, weights }, table] of tables) {
    const policy = await createPolicy(design, policySettings.backend);
    members.push(policy.decide(weights, { market: seen, features: table, settings: policySettings }, rows));
  }
  return { ...ensembleDecisions(members), ...stopped, members };
}

export function cacheDecisions(
  workspace: Store,
  strategy: Strategy,
  { members, positions, overruled }: ModelDecisions,
): Promise<void> {
  const arrays = members.flatMap((member, index) =>
    Object.entries(member).map(([name, array]) => [`${index}/${name}`, array]),
  );
  return writeCached(
    workspace,
    decisionsKey(strategy),
    {},
    {
      ...Object.fromEntries(arrays),
      ...(overruled && { overruled }),
      ...((overruled || members.length === 0) && { positions }),
    },
  );
}

/** From the cache, or else made and cached. The market holds the strategy's bars. */
export async function decisionsOf(workspace: Store, strategy: Strategy, market: Market): Promise<ModelDecisions> {
  const cached = await readCached(workspace, decisionsKey(strategy), ({ array }): ModelDecisions => {
    if (market.basket) return onlyPositions(array('positions') as Float32Array);
    const members = strategy.model.members.map((_, index) => {
      const part = (name: string): Float32Array => array(`${index}/${name}`) as Float32Array;
      return { positions: part('positions'), outputs: part('outputs'), states: part('states') };
    });
    const stopped = hasStops(strategy.accounting) ? ['positions', 'overruled'].map((name) => [name, array(name)]) : [];
    return { ...ensembleDecisions(members), ...Object.fromEntries(stopped), members };
  });
  if (cached?.positions.length === widthOf(market) * market.bars.time.length) return cached;
  const decisions = await decide(strategy, market);
  await cacheDecisions(workspace, strategy, decisions);
  return decisions;
}
