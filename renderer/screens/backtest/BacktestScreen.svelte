<script lang="ts">
  import { describeDataset } from '../../../src/presentation/datasets';
  import { grouped } from '../../../src/presentation/format';
  import Badge from '../../controls/Badge.svelte';
  import Empty from '../../controls/Empty.svelte';
  import LastFoldBadge from '../../controls/LastFoldBadge.svelte';
  import RefitBadge from '../../controls/RefitBadge.svelte';
  import Loaded from '../../controls/Loaded.svelte';
  import Screen from '../../controls/Screen.svelte';
  import SimulatedBadge from '../../controls/SimulatedBadge.svelte';
  import { forward } from '../../state/forward.svelte';
  import { library } from '../../state/library.svelte';
  import { go } from '../../state/place.svelte';
  import Backtest from './Backtest.svelte';
  import CompareMenu from './CompareMenu.svelte';
  import PositionsButton from './PositionsButton.svelte';
  import RuleButton from './RuleButton.svelte';
  import type { Opened } from './session.svelte';
  import { backtestModel, shown } from '../../state/backtest.svelte';
  import SourcePicker from './SourcePicker.svelte';

  const modelNamed = (name: string) => library.models.find((model) => model.name === name);

  // With nothing chosen it opens the newest model, which then stays, though a run that ends adds a newer.
  $effect(() => {
    if (library.modelList.pending || library.models.length === 0) return;
    const isGone = !shown.source || (shown.source.kind === 'model' && !modelNamed(shown.source.model));
    if (isGone) backtestModel(library.models[0].name);
  });

  const model = $derived(shown.source?.kind === 'model' ? modelNamed(shown.source.model) : undefined);
  const source = $derived(shown.source?.kind === 'model' && !model ? null : shown.source);
  const dataset = $derived.by(() => {
    const named = source && 'dataset' in source && source.dataset;
    if (named) return library.datasets.find(({ name }) => name === named);
    const own = model && library.datasetOf(model);
    return own?.hash === model?.dataset.hash ? own : undefined;
  });
  /** A model that was asked for may be in the list that is on its way. Otherwise a refresh must not close an open form. */
  const isEmpty = $derived(!library.modelList.pending || (!shown.source && library.models.length === 0));
  let opened = $state.raw<Opened | null>(null);
  /** Only the engine knows a study's bars. */
  const studied = $derived(
    source?.kind === 'study' && JSON.stringify(opened?.request.source) === JSON.stringify(source)
      ? opened?.inspection.dataset
      : undefined,
  );
  const identity = $derived(JSON.stringify([source, model?.createdAt, dataset]));
</script>

<Screen title="Backtest">
  {#snippet toolbar()}
    {#if source}
      <div class="row tools">
        <SourcePicker {source} {model} {dataset} />
        {#if dataset}<span class="muted small truncate about">{describeDataset(dataset)}</span>{/if}
        {#if studied}<span class="muted truncate studied">on {studied.name}</span>{/if}
        <SimulatedBadge of={dataset ?? studied ?? model?.dataset ?? { simulated: false }} />
        {#if model}<LastFoldBadge {model} /><RefitBadge {model} brief />{/if}
        {#if model?.stopped}<Badge>Stopped at step {grouped(model.steps)}</Badge>{/if}
        <div class="row push">
          <CompareMenu {source} bars={opened?.inspection.dataset} />
          <RuleButton {dataset} />
          <PositionsButton {dataset} />
          {#if source.kind !== 'positions'}
            <button
              class="button"
              title="Follow it on new bars, with these costs and this sizing"
              onclick={() => forward.setUp($state.snapshot(source), $state.snapshot(shown.settings))}
            >
              Follow…
            </button>
          {/if}
        </div>
      </div>
    {/if}
  {/snippet}

  <Loaded remote={library.modelList} what="the models" retry={() => library.refresh()}>
    <Loaded remote={library.datasetList} what="the datasets" retry={() => library.refresh()}>
      {#if source}
        {#key identity}<Backtest
            {source}
            {model}
            needsQuantity={dataset?.lowest !== undefined}
            onopen={(one) => (opened = one)}
          />{/key}
      {:else if isEmpty}
        <Empty
          title="No models yet"
          detail="Train an agent, test a rule, or open positions of your own, to see trades and results."
        >
          <div class="row">
            <button class="button primary" onclick={() => go('Train')}>Train an agent</button>
            <RuleButton />
            <PositionsButton />
          </div>
        </Empty>
      {/if}
    </Loaded>
  </Loaded>
</Screen>

<style>
  /* Where a model's badges leave no room, the buttons take a second line. */
  .tools {
    flex: 1;
    flex-wrap: wrap;
    min-width: 0;
    padding-block: 4px;
    row-gap: 4px;
  }
  /* It has only the room that the lists leave. */
  .about {
    flex: 1 1 0;
    max-width: max-content;
  }
  .studied {
    flex: none;
    max-width: 14vw;
  }
  @media (width < 1180px) {
    .about {
      display: none;
    }
  }
</style>
