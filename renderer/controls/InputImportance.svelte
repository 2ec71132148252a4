<!-- @component The inputs that a model's positions, or a finished study's, depended on most. -->
<script lang="ts">
  import Info from '@lucide/svelte/icons/info';
  import type { Importance } from '../../src/contract/importance';
  import { counted } from '../../src/presentation/format';
  import { topInputs } from '../../src/presentation/importance';
  import { query } from '../state/calls';
  import { Remote } from '../state/remote.svelte';
  import Hint from './Hint.svelte';

  interface Props {
    of: 'model' | 'study';
    name: string;
    /** Changes when the same name comes to hold another result. */
    version: string;
    /** It has a border. */
    card?: boolean;
  }
  let { of, name, version, card = false }: Props = $props();

  const subject = $derived(`${name}/${version}`);
  const report = new Remote<{ subject: string; importance?: Importance }>();
  const ask = () => (of === 'model' ? query('showModel', { model: name }) : query('showStudy', { name }));
  const measure = (asked: string) => report.load(async () => ({ ...(await ask()), subject: asked }));
  $effect(() => {
    const asked = subject;
    // Outside the effect, so that a list that is fetched again does not ask again.
    queueMicrotask(() => measure(asked));
  });

  const importance = $derived(report.value?.subject === subject ? report.value.importance : undefined);
  const rows = $derived(importance ? topInputs(importance) : []);
</script>

<section class={{ card }} aria-label="Inputs that mattered">
  <h3>
    {#if importance && rows.length > 0}
      <Hint text={importance.summary}>
        <span class="row">Inputs that mattered <Info size={13} class="muted" /></span>
      </Hint>
      <span class="muted small">Change in the position without each, on {counted(importance.bars, 'bar')}</span>
    {:else}Inputs that mattered{/if}
  </h3>
  {#if report.error}
    <p class="muted small" role="alert">
      {report.error} <button class="link" onclick={() => measure(subject)}>Try again</button>
    </p>
  {:else if rows.length > 0}
    <ol class="small">
      {#each rows as { label, members, figure, width }, index (index)}
        <li title={members}>
          <span class="truncate">{label}</span>
          <i style:width="{100 * width}%"></i>
          <span class="figure">{figure}</span>
        </li>
      {/each}
    </ol>
  {:else}
    <p class="muted small">{importance?.summary ?? 'Measuring…'}</p>
  {/if}
</section>

<style>
  section {
    display: flex;
    flex: none;
    flex-direction: column;
    gap: 8px;
    min-width: 0;
  }
  .card {
    padding: 10px 12px;
  }
  h3 {
    display: flex;
    flex-wrap: wrap;
    align-items: baseline;
    gap: 0 10px;
  }
  h3 .row {
    gap: 5px;
  }
  h3 .small {
    font-weight: 400;
  }
  ol {
    margin: 0;
    padding: 0;
    columns: 2 250px;
    column-gap: 28px;
  }
  li {
    display: grid;
    grid-template-columns: minmax(0, 3fr) minmax(0, 2fr) 36px;
    align-items: center;
    gap: 8px;
    height: 20px;
    break-inside: avoid;
  }
  i {
    min-width: 1px;
    height: 6px;
    border-radius: 2px;
    background: var(--accent-fill);
  }
  .figure {
    text-align: right;
  }
</style>
