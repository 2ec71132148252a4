import { dictionaryOf } from '../../src/agents/linear/dictionary';
import { networkSize, pack } from '../../src/agents/linear/policy';
import { entriesOf } from '../../src/agents/linear/screen';

/** On noise the trader stays flat, which would match anything. This one trades, by terms of every kind and by its LSTM. */
export function livelyTrader({ design, weights, scaler }, features, random) {
  const terms = entriesOf(dictionaryOf(features)).filter(
    (_, index, { length }) => index % Math.ceil(length / 50) === 0,
  );
  const termWeights = terms.map(() => (0.3 * random.normal()) / Math.sqrt(terms.length));
  const sizing = { input: design.sizingInput, slope: 0.6 };
  const parts = { terms, termWeights, sizing, bias: 0.05, ofLean: design.lstm ? 0.4 : 0, band: 0.1, boldness: 1.5 };
  const lstm = design.lstm && { design: design.lstm, weights: weights.subarray(0, networkSize(design)) };
  return { ...pack(design.agent, parts, lstm), scaler };
}
