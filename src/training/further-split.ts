// Where to split a dataset that has grown since a model was trained on it, so that the model learns from the new bars.
import type { Dataset } from '../contract/datasets';
import { type Message, message } from '../contract/messages';
import type { ModelInfo } from '../contract/models';
import { parseTime } from '../market/clock';
import { firstRowFrom } from '../market/ranges';
import { spanOn } from '../simulation/in-sample';

/** Of the new bars, for validation and again for the test. */
const HELD_OUT = 0.2;
const FEWEST_NEW_BARS = 10;

/**
 * The usual split is of all the bars, so a few per cent of new ones would all fall in its test range. This one trains on
 * the old bars and the first of the new, and holds out only new ones. It has no `split` where the usual one must stand.
 */
export function furtherSplit(
  model: ModelInfo,
  dataset: Dataset,
  time: Float64Array,
): { split?: string; notes: Message[] } {
  const { test, validation, train } = model.ranges;
  const old = firstRowFrom(time, parseTime(spanOn(dataset, model, test ?? validation ?? train).to));
  const added = time.length - old;
  if (old === 0 || added === 0) return { notes: [] };
  if (added < FEWEST_NEW_BARS) return { notes: [message('too-few-new-bars', { added, needed: FEWEST_NEW_BARS })] };
  const each = Math.round(HELD_OUT * added);
  return {
    split: [time.length - 2 * each, each, each].join(),
    notes: [message('split-for-new-bars', { added, each })],
  };
}
