import type { SourceRequest } from '../../src/contract/backtest-request';
import type { Output } from '../../src/contract/operations';
import { query } from './calls';
import { jobs } from './jobs.svelte';
import { go } from './place.svelte';
import { Remote } from './remote.svelte';

/** The tests are followed in other processes, and perhaps by the command line. So their files are read this often while shown. */
const REFRESH_MS = 2000;

/** The form for a new test, which outlasts a visit to another screen. */
const blankForm = () => ({
  /** With none chosen, it is the first of which the workspace has any. */
  kind: null as 'study' | 'model' | 'rule' | null,
  study: '',
  model: '',
  rule: '',
  /** Empty for the source's own. */
  dataset: '',
  folder: '',
  refitEvery: '',
  webhook: '',
  name: '',
  /** The costs and sizing that differ from the source's own. */
  settings: {} as Record<string, unknown>,
});

/** The workspace's forward tests. */
class Forward {
  readonly list = new Remote<Output<'listForward'>>();
  readonly tests = $derived(this.list.value?.tests ?? []);
  form = $state(blankForm());

  readonly refresh = (): Promise<void> => this.list.load(() => query('listForward', {}));

  /** Keeps the list fresh until the returned function is called. */
  follow(): () => void {
    const timer = setInterval(() => this.list.pending || this.refresh(), REFRESH_MS);
    const stopListening = jobs.onEnd(this.refresh);
    void this.refresh();
    return () => {
      clearInterval(timer);
      stopListening();
    };
  }

  /** Opens the form, filled in for a source if one is given. */
  setUp(source?: Exclude<SourceRequest, { kind: 'positions' }>, settings: Record<string, unknown> = {}): void {
    const dataset = source && 'dataset' in source ? (source.dataset ?? '') : '';
    this.form = { ...blankForm(), ...source, dataset, settings: { ...settings } };
    go('Forward', { followed: null });
  }
}

export const forward = new Forward();
