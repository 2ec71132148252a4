import type { Text } from './text';

type Source = { kind: 'study' | 'model'; name: string };

/** The codes and fields of messages about refitting. */
export interface RefitMessages {
  'no-refit-source': { name: string };
  'refit-source-unclear': { name: string };
  'cannot-refit': { model: string; reason: 'stopped' | 'published' | 'trained-further' | 'untested' | 'study-gone' };
  'refit-bars-replaced': { dataset: string; name: string };
  'refit-too-few-bars': { bars: number; needed: number; isCut: boolean };
  'refit-diverged': object;
  'refit-other-market': { dataset: string; tested: string };
  'refit-other-bars': { dataset: string };
  'refit-less-history': { bars: number; fewest: number };
  'refit-members-changed': { added: string[]; dropped: string[] };
  'refit-member-edited': { symbol: string; edit: Text };
  'refit-audit-edited': object;
  'refit-differs': Source & { differences: Text[] };
  'refit-flat': { bars: number };
  'refit-in-sample': Source & { from: string; to: string };
}
