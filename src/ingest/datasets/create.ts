// A new dataset from files.
import { basename } from 'node:path';
import { namesSpotFx, quoteCurrencyIn } from '../../contract/currency';
import type { Adjustment, Dataset } from '../../contract/datasets';
import { message, type Message, type Text } from '../../contract/messages';
import type { Input } from '../../contract/operations';
import { type NewDataset, saveDataset } from '../../workspace/datasets';
import type { Store } from '../../workspace/store';
import { proposeAdjustments } from '../5-check/proposals';
import { withColumnFunding } from '../funding/attach';
import type { MemberFiles } from '../import-bars';
import { fileNames } from '../shared/quality-report';
import { warning } from '../shared/stored-notes';
import { type GivenTables, type ImportContext, readSource, type SourceRead } from './read-source';

export type ImportInput = Input<'importDataset'> & GivenTables & { member?: MemberFiles };

export const sourceOf = (files: string[]): Text => fileNames(files.map((file) => basename(file)));

export const noteProposals = (adjustments: Adjustment[], dateShift: number | undefined): Message[] =>
  adjustments.length > 0 ? [message('adjustments-proposed', { adjustments, dateShift })] : [];

/** A dataset of these files alone. */
export function datasetOf(
  { name, files, simulated, instrument: preset, member }: ImportInput,
  read: SourceRead,
): NewDataset & Pick<Dataset, 'notes' | 'adjustments'> {
  const { bars, interval, instrument, notes, leaks, zoneAssumed, options, symbol, resampled, span } = read;
  const { adjustments, notes: ofDividends } = proposeAdjustments(bars, interval);
  const names = [symbol, ...files.map((file) => basename(file)), name];
  // In a basket a currency decides how a member is counted, and the future GBPEUR is no pair.
  const currency = member ? undefined : quoteCurrencyIn(names);
  const ofVolume = !preset && bars.volume && namesSpotFx(names) && { hasTickVolume: true };
  const ofCurrency = currency || preset !== 'fx' ? [] : [warning(message('currency-assumed'))];
  return {
    name,
    interval,
    instrument: { ...instrument, ...ofVolume, currency: currency ?? instrument.currency },
    simulated,
    symbol,
    side: read.side,
    notes: [...notes, ...ofCurrency, ...ofDividends, ...noteProposals(adjustments, read.dateShift)],
    leaks,
    zoneAssumed,
    adjustments,
    spans: resampled ? [span] : undefined,
    reading: options,
    source: sourceOf(files),
  };
}

export async function createDataset(input: ImportInput, context: ImportContext<Store>): Promise<Dataset> {
  const read = await readSource(input, context);
  context.report({ stage: 'Saving', fraction: null });
  const details = await withColumnFunding(context.workspace, read.bars, datasetOf(input, read), true);
  return saveDataset(context.workspace, read.bars, details, {
    force: input.force,
    signal: context.signal,
  });
}
