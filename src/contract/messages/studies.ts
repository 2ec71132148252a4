/** The codes and fields of messages about studies. */
export interface StudiesMessages {
  'not-for-study': { key: 'split' | 'tensorboard' };
  'too-many-runs': { runs: number; most: number };
  'too-few-test-bars': { bars: number; folds: number };
  'gaps-too-long': { gap: number; bars: number };
  'cannot-vary': { key: string };
  'bad-vary': { text: string };
  'bad-axis': { key: string; problem: 'empty' | 'range' | 'twice' | 'unused' };
  'grid-too-large': { most: number };
  'other-study': { name: string; isFinished: boolean };
  'study-unfinished': { name: string };
  'fold-diverged': { fold: number };
  'study-thread-ended': object;
  'study-run-lost': { name: string; path: string; isMissing: boolean; isFinished: boolean };
  'rivals-compared': {
    agent: 'traded' | 'flat' | 'losing' | 'suspect';
    rivals: {
      kind: 'buy-and-hold' | 'trend' | 'reversal' | 'ridge' | 'equal-weight' | 'equal-risk' | 'momentum' | 'given';
      standing: 'ahead' | 'level' | 'behind' | 'unknown';
      isRuined: boolean;
      isSuspect: boolean;
    }[];
  };
  'judged-by-older': { minSharpe: number };
  /** Each pair is what held when the study finished, and what holds now. */
  'verdict-changed': {
    was: 'edge' | 'unproven' | 'no-edge' | 'suspect';
    trials: number[];
    minSharpe: number[];
    isEdited: boolean;
  };
}
