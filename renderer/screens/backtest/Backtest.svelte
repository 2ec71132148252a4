<!-- @component Loads one source, and again whenever its settings change. Make a new one for another source. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import type { Model } from '../../../src/contract/models';
  import type { BacktestRequest, SourceRequest } from '../../../src/contract/backtest-request';
  import Empty from '../../controls/Empty.svelte';
  import JobProgress from '../../controls/JobProgress.svelte';
  import Loaded from '../../controls/Loaded.svelte';
  import Notice from '../../controls/Notice.svelte';
  import { query } from '../../state/calls';
  import { jobs } from '../../state/jobs.svelte';
  import { Remote } from '../../state/remote.svelte';
  import type { Opened } from './session.svelte';
  import { shown } from '../../state/backtest.svelte';
  import Benches from './Benches.svelte';
  import QuantityPrompt from './QuantityPrompt.svelte';
  import StoredFigures from './StoredFigures.svelte';

  const props: { source: SourceRequest; model?: Model; needsQuantity: boolean; onopen: (opened: Opened) => void } =
    $props();
  const { source, model } = untrack(() => ({
    source: $state.snapshot(props.source),
    model: props.model,
  }));

  const opened = new Remote<Opened>();
  const request: BacktestRequest = $derived({
    source,
    settings: $state.snapshot(shown.settings),
    compared: $state.snapshot(shown.compared),
    period: $state.snapshot(shown.period),
  });
  const isAltered = $derived(
    request.period !== undefined || request.compared.length > 0 || Object.keys(request.settings).length > 0,
  );
  let waitedFor = $state<number | null>(null);
  const preparing = $derived(jobs.active.find(({ id }) => id === waitedFor));

  async function open(request: BacktestRequest): Promise<Opened> {
    if (!(await query('isPrepared', request))) {
      const isSame = ({ input }: { input: unknown }): boolean => JSON.stringify(input) === JSON.stringify(request);
      waitedFor = jobs.active.find(isSame)?.id ?? (await jobs.start('prepare', request));
      await jobs.outputOf(waitedFor);
    }
    return { request, inspection: await query('inspect', request) };
  }
  const load = (): void => void opened.load(() => open(request));
  $effect(() => {
    void request;
    untrack(load);
  });
  /** A user who comes back may have been editing it. */
  const readsFile = $derived(
    [source, ...request.compared].some((one) => typeof one !== 'string' && one.kind === 'positions'),
  );
  $effect(() => {
    if (opened.value) props.onopen(opened.value);
  });
</script>

<svelte:window onfocus={() => readsFile && load()} />

{#snippet retry()}
  {#if isAltered}
    <button class="link" onclick={() => Object.assign(shown, { settings: {}, compared: [], period: undefined })}>
      Undo my changes
    </button>
  {:else}
    <button class="link" onclick={load}>Try again</button>
  {/if}
{/snippet}

{#if opened.value}
  <Benches opened={opened.value} onreload={load}>
    {#if preparing}
      <div class="row small"><JobProgress job={preparing} /></div>
    {:else if opened.error}
      <Notice tone="error" action={retry}>{opened.error} What is shown is from before.</Notice>
    {/if}
  </Benches>
{:else if preparing}
  <Empty title="Running the model over its bars" detail="This is done once; the decisions are kept.">
    <JobProgress job={preparing} />
  </Empty>
{:else if opened.error && props.needsQuantity && !request.settings.quantity && !model?.accounting.quantity}
  <QuantityPrompt />
{:else if opened.error}
  <Empty title="This backtest cannot be drawn">
    <p role="alert">{opened.error}</p>
    <p class="muted">Choose another dataset above, or import the bars that it needs on the Data screen.</p>
    {@render retry()}
  </Empty>
  {#if model && !model.refitted && source.kind === 'model' && !source.dataset}<StoredFigures {model} />{/if}
{:else}
  <Loaded remote={opened} what="the backtest" retry={load}>{null}</Loaded>
{/if}
