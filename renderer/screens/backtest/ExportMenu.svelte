<script lang="ts">
  import Download from '@lucide/svelte/icons/download';
  import type { BacktestExport } from '../../../src/contract/backtest-exports';
  import { fileNameOf } from '../../../src/presentation/format';
  import { BACKTEST_EXPORTS } from '../../../src/presentation/labels';
  import Flyout from '../../controls/Flyout.svelte';
  import { desktop, query } from '../../state/calls';
  import { jobs } from '../../state/jobs.svelte';
  import { Remote } from '../../state/remote.svelte';
  import { captioned } from './captioned';
  import type { Session } from './session.svelte';

  const CHOICES = {
    ...BACKTEST_EXPORTS,
    chart: { label: 'Chart', extension: 'png', summary: 'As it is on the screen.' },
  };

  let { session, picture, onreload }: { session: Session; picture: () => HTMLCanvasElement; onreload: () => void } =
    $props();
  const saved = new Remote<string>();

  async function save(what: BacktestExport | 'chart'): Promise<void> {
    const { label, extension } = CHOICES[what];
    const { inspection, followUp, range } = session;
    // The file dialog takes the focus, and its return may bring new figures, so all is taken before it.
    const png = what === 'chart' && captioned(picture(), session);
    const file = await desktop('pickDestination', {
      title: `Export the ${label.toLowerCase()}`,
      kinds: [{ name: extension.toUpperCase(), extensions: [extension] }],
      fileName: `${followUp.source.kind === 'rule' ? 'rule' : inspection.title}-${what}.${extension}`,
    });
    if (!file) return;
    await saved.load(async () => {
      if (what === 'chart') await query('saveChart', { file, png: png as string });
      else await jobs.run('exportShown', { ...followUp, what, file, range: range.name });
      return file;
    });
    // It is refused if its source has changed, and the screen must then show what a second try would write.
    if (saved.error) onreload();
  }
</script>

<Flyout label="Export" look="button quiet">
  {#snippet trigger()}<Download size={14} /> <span class="wide" title="Export">Export</span>{/snippet}
  <div class="choices">
    {#each Object.entries(CHOICES) as [what, { label, extension, summary }] (what)}
      <button disabled={saved.pending} onclick={() => save(what as keyof typeof CHOICES)}>
        <strong>{label}</strong> <span class="muted small">{extension.toUpperCase()}</span>
        <span class="muted small summary">{summary}</span>
      </button>
    {/each}
    {#if session.portfolio}<p class="muted small">All but the chart are of the whole portfolio.</p>{/if}
    {#if saved.pending}
      <p class="muted small" role="status">Writing…</p>
    {:else if saved.error}
      <p class="loss small" role="alert">Nothing was written. {saved.error}</p>
    {:else if saved.value}
      <p class="small" role="status">Saved {fileNameOf(saved.value)}.</p>
    {/if}
  </div>
</Flyout>

<style>
  .choices {
    display: grid;
    width: 290px;
    margin: -6px;
  }
  button,
  p {
    padding: 5px 8px;
    border-radius: var(--radius);
    overflow-wrap: anywhere;
  }
  button:hover {
    background: var(--hover);
  }
  .summary {
    display: block;
  }
</style>
