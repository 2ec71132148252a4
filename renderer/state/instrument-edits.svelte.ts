// What has been entered in an instrument's form and not yet saved. It outlasts the form, so that nothing typed is lost.
import { z } from 'zod';
import { readHours, readTimeOfDay } from '../../src/contract/entries/times';
import { readZone } from '../../src/contract/entries/zones';
import type { Renaming } from '../../src/contract/identity';
import type { Output, Request } from '../../src/contract/operations';
import { COST_NAMES, type CostName } from '../../src/contract/results';
import { number } from '../../src/contract/setting-fields';
import { COMMON_SETTINGS } from '../../src/contract/settings';
import { query } from './calls';
import { readField, unlessEmpty } from './entries';
import { library } from './library.svelte';

type Change = Omit<Request<'editDataset'>, 'dataset' | 'symbol'>;

interface TextField {
  label: string;
  /** Throws for text that will not do. */
  read(text: string): Change;
}

const CURRENCY = { control: 'text', expects: 'a code such as USD', schema: z.string().min(1) } as const;

const orNone = (max: number, text: string): number => unlessEmpty((one) => readField(number(0, max), one))(text) ?? 0;
export const readCost = (cost: CostName, text: string): number => readField(COMMON_SETTINGS[`costs.${cost}`], text);

const costField = (cost: CostName): TextField => ({
  label: COMMON_SETTINGS[`costs.${cost}`].label,
  read: (text) => ({ cost: [`${cost}=${text.trim() && readCost(cost, text)}`] }),
});

export const TEXT_FIELDS = {
  zone: { label: 'Time zone', read: (text) => ({ zone: readZone(text) }) },
  dayEnd: { label: 'Day ends at', read: (text) => ({ dayEnd: readTimeOfDay(text) }) },
  class: { label: 'Class', read: (text) => ({ class: text.trim() }) },
  currency: { label: 'Currency', read: (text) => ({ currency: readField(CURRENCY, text) }) },
  multiplier: { label: 'Multiplier', read: (text) => ({ multiplier: readField(COMMON_SETTINGS.multiplier, text) }) },
  lot: { label: 'Lot', read: (text) => ({ lot: orNone(1e15, text) }) },
  daysPerYear: { label: 'Days a year', read: (text) => ({ daysPerYear: readField(number(1, 366), text) }) },
  rollsPerYear: { label: 'Rolls a year', read: (text) => ({ rollsPerYear: orNone(366, text) }) },
  hours: { label: 'Trading hours', read: (text) => ({ hours: readHours(text) ? text : 'none' }) },
  ...(Object.fromEntries(COST_NAMES.map((cost) => [cost, costField(cost)])) as Record<CostName, TextField>),
} satisfies Record<string, TextField>;
export type TextKey = keyof typeof TEXT_FIELDS;

export interface InstrumentEdit {
  subject: { dataset: string; symbol?: string };
  /** Only what differs from the stored instrument, or from the preset that was chosen. */
  texts: Partial<Record<TextKey, string>>;
  choices: Pick<Change, 'instrument' | 'flatByClose' | 'side' | 'quotes' | 'volume' | 'confirmCosts' | 'simulated'>;
}

export const hasChanges = ({ texts, choices }: InstrumentEdit): boolean =>
  Object.keys({ ...texts, ...choices }).length > 0;

class InstrumentEdits {
  #all = $state<InstrumentEdit[]>([]);
  /** The subject whose form is on the screen. */
  inView = $state.raw<InstrumentEdit['subject']>();
  readonly unsaved = $derived(
    this.#all.filter((edit) => hasChanges(edit) && library.datasets.some(({ name }) => name === edit.subject.dataset)),
  );

  of({ dataset, symbol }: InstrumentEdit['subject']): InstrumentEdit | undefined {
    return this.#all.find(({ subject }) => subject.dataset === dataset && subject.symbol === symbol);
  }

  /** The edit to write into, which is begun if there is none. */
  open(subject: InstrumentEdit['subject']): InstrumentEdit {
    if (!this.of(subject)) this.#all.push({ subject, texts: {}, choices: {} });
    return this.of(subject) as InstrumentEdit;
  }

  /** Why nothing should be trained on this dataset yet; null if nothing is waiting. */
  obstacle(dataset: string): string | null {
    const isWaiting = this.unsaved.some(({ subject }) => subject.dataset === dataset);
    return isWaiting ? `Save or discard the changes to the instrument of ${dataset} first.` : null;
  }

  discard(subject: InstrumentEdit['subject']): void {
    const edit = this.of(subject);
    this.#all = this.#all.filter((other) => other !== edit);
  }

  followRenaming(renamed: Renaming): void {
    this.#all = this.#all.filter(({ subject }) => renamed(subject.dataset) !== null);
    for (const { subject } of this.#all) subject.dataset = renamed(subject.dataset) as string;
  }

  async save(subject: InstrumentEdit['subject']): Promise<Output<'editDataset'>> {
    const edit = this.open(subject);
    const sent = $state.snapshot(edit);
    const parts: Change[] = Object.entries(sent.texts).map(([key, text]) => TEXT_FIELDS[key as TextKey].read(text));
    const cost = parts.flatMap((part) => part.cost ?? []);
    const edited = await query('editDataset', { ...subject, ...sent.choices, ...Object.assign({}, ...parts), cost });
    await library.refresh();
    // What was entered while it was being saved is still to be saved.
    for (const part of ['texts', 'choices'] as const) {
      for (const [key, value] of Object.entries(sent[part]))
        if (Reflect.get(edit[part], key) === value) Reflect.deleteProperty(edit[part], key);
    }
    return edited;
  }
}

export const instrumentEdits = new InstrumentEdits();
