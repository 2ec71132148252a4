// The way in for sources that are not tables of bars or trades, such as order logs.
import type { WrittenBars } from '../bars';
import { orderLogReader } from '../orderflow/reader';
import type { Plan } from './read-files';
import type { Source } from './sources';

export interface BarReader {
  /** Asked before the source is opened as a table. Archives are already unpacked. */
  claims(source: Source): Promise<boolean>;
  /** Sound bars in time order. What it drops or repairs goes into the plan's findings. */
  read(sources: Source[], plan: Plan): Promise<{ bars: WrittenBars; interval: number | null }>;
}

const READERS: BarReader[] = [orderLogReader];

/** The reader that claims the first source reads them all. */
export async function findBarReader([first]: Source[]): Promise<BarReader | undefined> {
  for (const reader of READERS) if (await reader.claims(first)) return reader;
}
