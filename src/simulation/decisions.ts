// A model's decisions on a dataset: one pass from the first bar, made once and cached.
import { isDeepStrictEqual } from 'node:util';
import { ensembleDecisions } from '../agents/ensemble';
import type { Decisions } from '../agents/policy';
import { createPolicy } from '../agents/registry';
import { buildFeatures, type FeatureTable } from '../features/table';
import type { Market } from '../market/bars';
import { sliceMarket } from '../market/ranges';
import { isCached, readCached, writeCached } from '../workspace/cache';
import { marketKey } from '../workspace/datasets';
import { hashOf } from '../workspace/hash';
import { formulasKey } from '../workspace/joins';
import type { Strategy } from './strategy';

/** Raised when the same bars and hours give other decisions, so that cached ones are made again. */
const RULES_VERSION = 3;

/** Equal keys mean equal decisions. */
export function decisionsKey({ model: { info, members }, dataset, policySettings, rows }: Strategy): string {
  const parts = members.map(({ design, scaler }) => [design, scaler]);
  const own = [info.weightsHash, info.features, parts, policySettings, marketKey(dataset), rows, RULES_VERSION];
  return hashOf([...own, ...formulasKey(dataset, info.features)]);
}

/** The bars that a strategy's pass runs over: in a study, only its fold's. */
export const barsOfPass = ({ rows }: Strategy, market: Market): Market => (rows ? sliceMarket(market, rows) : market);

export const hasDecisions = (workspace: string, strategy: Strategy): boolean =>
  isCached(workspace, decisionsKey(strategy));

/** A model's decisions, with those of each member that had a say. */
export type ModelDecisions = Decisions & { members: Decisions[] };

/** @param features the first member's table, where the caller has it already */
export async function decide(
  { model, policySettings }: Strategy,
  market: Market,
  features?: FeatureTable,
): Promise<ModelDecisions> {
  const rows = { start: 0, end: market.bars.time.length };
  const members: Decisions[] = [];
  let table = features;
  for (const [index, { design, scaler, weights }] of model.members.entries()) {
    if (!table || !isDeepStrictEqual(scaler, model.members[Math.max(0, index - 1)].scaler)) {
      ({ table } = buildFeatures(market, model.info.features, scaler));
    }
    const policy = await createPolicy(design, policySettings.backend);
    members.push(policy.decide(weights, { market, features: table, settings: policySettings }, rows));
  }
  return { ...ensembleDecisions(members), members };
}

export function cacheDecisions(workspace: string, strategy: Strategy, { members }: ModelDecisions): Promise<void> {
  const arrays = members.flatMap((member, index) =>
    Object.entries(member).map(([name, array]) => [`${index}/${name}`, array]),
  );
  return writeCached(workspace, decisionsKey(strategy), {}, Object.fromEntries(arrays));
}

/** From the cache, or else made and cached. The market holds the strategy's bars. */
export async function decisionsOf(workspace: string, strategy: Strategy, market: Market): Promise<ModelDecisions> {
  const members = await readCached(workspace, decisionsKey(strategy), ({ array }) =>
    strategy.model.members.map((_, index) => {
      const part = (name: string): Float32Array => array(`${index}/${name}`) as Float32Array;
      return { positions: part('positions'), outputs: part('outputs'), states: part('states') };
    }),
  );
  if (members?.[0].positions.length === market.bars.time.length) return { ...ensembleDecisions(members), members };
  const decisions = await decide(strategy, market);
  await cacheDecisions(workspace, strategy, decisions);
  return decisions;
}
