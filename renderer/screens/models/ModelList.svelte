<script lang="ts">
  import type { MetricName } from '../../../src/contract/metrics';
  import { type Model, resultOf } from '../../../src/contract/models';
  import { METRICS } from '../../../src/presentation/metrics';
  import { describeAccount } from '../../../src/presentation/results';
  import Badge from '../../controls/Badge.svelte';
  import { timeColumn } from '../../controls/columns';
  import Figure from '../../controls/Figure.svelte';
  import ModelBadges from '../../controls/ModelBadges.svelte';
  import Table from '../../controls/Table.svelte';
  import { backtestModel } from '../../state/backtest.svelte';
  import { library } from '../../state/library.svelte';
  import { place } from '../../state/place.svelte';

  let { models, selected }: { models: Model[]; selected?: Model } = $props();

  const figure = (key: MetricName, label: string, width: number) => ({
    ...{ key, label, width },
    title: `Out of sample. ${METRICS[key].definition}`,
    sortKey: (model: Model) => resultOf(model).metrics?.[key],
  });
  const columns = [
    timeColumn('Saved', ({ createdAt }: Model) => createdAt, 700),
    figure('totalReturn', 'Return', 76),
    figure('sharpe', 'Sharpe', 56),
    figure('maxDrawdown', 'Max drawdown', 100),
    figure('trades', 'Trades', 56),
  ];

  function setTicked(name: string, isTicked: boolean): void {
    place.ticked = isTicked ? [...place.ticked, name] : place.ticked.filter((other) => other !== name);
  }
</script>

<Table
  label="Models"
  noun="Model"
  caption="Test range, out of sample"
  rows={models}
  {columns}
  {selected}
  bind:listing={place.lists.models}
  onselect={({ name }) => (place.listed = name)}
  onopen={({ name }) => backtestModel(name)}
>
  {#snippet lead({ name })}
    <input
      type="checkbox"
      aria-label="Tick {name}"
      bind:checked={() => place.ticked.includes(name), (isTicked) => setTicked(name, isTicked)}
    />
  {/snippet}
  {#snippet cell(model, key)}
    {const { metrics } = $derived(resultOf(model))}
    {#if metrics}<Figure name={key as MetricName} {metrics} />{:else}<span class="muted small">no test</span>{/if}
  {/snippet}
  {#snippet about(model)}
    <ModelBadges {model} />
    {#if model.accounting.fill === 'close'}<Badge tone="warning">Optimistic fills</Badge>{/if}
    {#each model.tags?.slice(0, 3) ?? [] as tag, at (at)}<Badge tone="accent">{tag}</Badge>{/each}
    <span class="truncate">{model.preset} on {library.datasetNameOf(model)}; {describeAccount(model.accounting)}</span>
  {/snippet}
</Table>

<style>
  input {
    flex: none;
    margin: 0;
  }
</style>
