// Sessions that have seen no bar: a model's, and a rule's.
import type { Policy } from '../../agents/policy';
import { mayReenter } from '../../agents/stopped-policy';
import type { Dataset } from '../../contract/datasets';
import type { AccountConfig } from '../../contract/results';
import { dateShiftOf } from '../../contract/trading-dates';
import { columnsRead, featureFor } from '../../features/catalogue';
import { compileFormula } from '../../features/formula/compile';
import { positionsFrom } from '../../features/formula/values';
import { hashOf } from '../../workspace/hash';
import { ensembleOf } from '../decisions';
import type { Strategy } from '../strategy';
import { Session } from './session';
import type { Decider } from './signaller';

/** @param identity what tells this decider from another */
function sessionOn(dataset: Dataset, decider: Decider, columns: string[], identity: unknown[]): Session {
  const { members, interval } = dataset;
  const instruments = (members ?? [dataset]).map((own) => ({
    symbol: members && own.name,
    instrument: own.instrument,
    dateShift: dateShiftOf(own),
  }));
  const key = hashOf([...identity, decider.account, instruments, interval]);
  return new Session({ ...decider, key, interval, instruments, columns: [...new Set(columns)] });
}

export async function createSession(
  strategy: Pick<Strategy, 'model' | 'dataset' | 'accounting' | 'policySettings'>,
): Promise<Session> {
  const { model, dataset, accounting: account, policySettings } = strategy;
  const { weightsHash, features: names } = model.info;
  const scaler = model.members.flatMap((member) => member.scaler);
  const features = names.map((name) => featureFor(name, dataset.columns));
  const decider = {
    features,
    scaler,
    policy: await ensembleOf(strategy),
    reenters: mayReenter(model.members),
    account,
  };
  return sessionOn(dataset, decider, columnsRead(names), [weightsHash, names, scaler, policySettings]);
}

/** Its one input is the formula's value. */
const RULE: Policy = {
  step: (value) => positionsFrom(value)[0],
  outputs: new Float32Array(0),
  save: () => [],
  restore: () => {},
};

/** @param rule a formula, as `settleFormula` gives it */
export function createRuleSession(rule: string, dataset: Dataset, account: AccountConfig): Session {
  const formula = compileFormula(rule);
  const decider = { features: [formula], scaler: null, policy: RULE, reenters: false, account };
  return sessionOn(dataset, decider, formula.columns, [rule]);
}
