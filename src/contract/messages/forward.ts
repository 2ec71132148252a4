import type { Text } from './text';

interface Amount {
  amount: number;
  currency: string;
}

/** The codes and fields of messages about forward tests. None holds a webhook's address. */
export interface ForwardMessages {
  'forward-needs-one': object;
  'forward-needs-bars': { dataset: string };
  'forward-rule-refits': object;
  'forward-refit-every': { given: string };
  'forward-recipe-lost': { model: string };
  'forward-bad-webhook': object;
  'forward-bad-folder': { folder: string; problem: 'missing' | 'downloaded' };
  'forward-stopped': { name: string };
  'forward-not-stopped': { name: string };

  /** What holds a test up. */
  'forward-other-bars': { dataset: string; time: string };
  'forward-jump': { dataset: string; symbol?: string; time: string; kind: 'split' | 'roll' | 'dividend' };
  'forward-file-refused': { file: string; cause: Text };

  'forward-standing':
    | { standing: 'none' | 'unknown' }
    | (Amount & { standing: 'inside' | 'below' | 'above'; low: number; high: number; bars: number; hasLeft: boolean });
  'forward-left-range': { side: 'below' | 'above'; time: string };
  'forward-unusual-inputs': { inputs: string[]; since: string };
  'forward-stale': { age: number };
  'forward-members-absent': { symbols: string[] };
  'forward-awaited': { names: string[] };
  'forward-unfunded': object;
  'forward-foreign': object;
  'forward-recovered': object;
  'forward-ruined': object;
  'forward-refitted': { until: string };
  'forward-refit-failed': { cause: Text };
  'forward-webhook-failed': { cause?: Text; status?: number };
  'forward-position': {
    time: string;
    late: boolean;
    /** One instrument's, or a basket's members' weights. */
    now: { position: number; weight?: number } | { members: { weight: number }[]; changed: number };
  };

  'forward-source-verdict': { kind: 'model' | 'study' | 'rule'; verdict: 'unproven' | 'no-edge' | 'suspect' | null };
  'forward-last-fold': { model: string };
  'forward-costs-assumed': object;
  'forward-other-terms': object;
  'forward-in-sample': { until: string };
  'forward-late': { late: number; bars: number };
  'forward-unfunded-bars': { count: number };
  'forward-revised': { count: number };
  'forward-one-of-many': { count: number };
  'forward-bars-ahead': object;
}
