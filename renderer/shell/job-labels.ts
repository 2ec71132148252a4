import type { Job } from '../../src/contract/jobs';
import { type OperationName, operations } from '../../src/contract/operations';
import { go, type ScreenName } from '../state/place.svelte';
import { examination } from '../state/scan.svelte';

/** What each job is called, and the screen that follows it. Any other goes by its operation's summary. */
const LABELS: Partial<Record<OperationName, { verb: string; screen: ScreenName }>> = {
  addSamples: { verb: 'Add samples', screen: 'Start' },
  importDataset: { verb: 'Import', screen: 'Data' },
  download: { verb: 'Download', screen: 'Data' },
  updateDownload: { verb: 'Update', screen: 'Data' },
  previewJoin: { verb: 'Preview the append to', screen: 'Data' },
  rezoneDataset: { verb: 'Correct the zone', screen: 'Data' },
  makeBasket: { verb: 'Make the basket', screen: 'Data' },
  resampleDataset: { verb: 'Resample to', screen: 'Data' },
  train: { verb: 'Train', screen: 'Train' },
  resume: { verb: 'Resume', screen: 'Train' },
  demo: { verb: 'Demo on simulated data', screen: 'Train' },
  prepare: { verb: 'Backtest', screen: 'Backtest' },
  judgeLongBacktest: { verb: 'Verdict', screen: 'Backtest' },
  exportShown: { verb: 'Export', screen: 'Backtest' },
  scan: { verb: 'Scan', screen: 'Data' },
  power: { verb: 'Test of power', screen: 'Data' },
  study: { verb: 'Study', screen: 'Studies' },
  resumeStudy: { verb: 'Study', screen: 'Studies' },
  refit: { verb: 'Refit', screen: 'Models' },
  paperExperiment: { verb: "The paper's experiment", screen: 'Train' },
  paperTable: { verb: "The paper's table", screen: 'Models' },
  startForward: { verb: 'Start the forward test', screen: 'Forward' },
  checkLookAhead: { verb: 'Look-ahead check', screen: 'Models' },
  lastPosition: { verb: 'Run', screen: 'Models' },
};

function subjectOf({ input }: Job): string {
  const { name, model, source } = input as { name?: string; model?: string; source?: unknown };
  return name ?? model ?? (typeof source === 'string' ? source : '');
}

export const titleOf = (job: Job): string =>
  `${LABELS[job.name]?.verb ?? operations[job.name].summary} ${subjectOf(job)}`.trim();

/** The model that it made, or else where its progress or its failure is shown. */
function showRefit({ input: { kind, source }, answer }: Job<'refit'>): void {
  if (answer?.ok) go('Models', { listed: answer.value.name });
  else if (kind === 'study') go('Studies', { study: source });
  else go('Models', { listed: source });
}

export function showJob(job: Job): void {
  if (job.name === 'refit') return showRefit(job as Job<'refit'>);
  if (job.name === 'power') return examination.open({ view: 'power', request: (job as Job<'power'>).input });
  const screen = LABELS[job.name]?.screen ?? 'Data';
  if (screen === 'Studies') return go(screen, { study: subjectOf(job) });
  if (screen === 'Forward') return go(screen, { followed: subjectOf(job) });
  go(screen, screen === 'Train' ? { run: job.id } : {});
}
