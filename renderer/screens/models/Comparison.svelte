<!-- @component The ticked models side by side: their test results, and the settings in which they differ. -->
<script lang="ts">
  import { type Model, resultOf } from '../../../src/contract/models';
  import type { Output } from '../../../src/contract/operations';
  import { MOST_COMPARED } from '../../../src/contract/backtest-request';
  import { formatRange } from '../../../src/presentation/times';
  import { catalogue } from '../../state/catalogue.svelte';
  import Loaded from '../../controls/Loaded.svelte';
  import Menu from '../../controls/Menu.svelte';
  import ModelBadges from '../../controls/ModelBadges.svelte';
  import Notice from '../../controls/Notice.svelte';
  import CostsAndSizing from '../../controls/CostsAndSizing.svelte';
  import { query } from '../../state/calls';
  import { Remote } from '../../state/remote.svelte';
  import { openBacktest } from '../../state/backtest.svelte';
  import { isInTraining } from '../../state/runs';
  import { library } from '../../state/library.svelte';
  import { place } from '../../state/place.svelte';
  import PaperDialog from './PaperDialog.svelte';
  import ResultsTable from './ResultsTable.svelte';
  import Sheet from './Sheet.svelte';

  let { names, ondelete }: { names: string[]; ondelete: () => void } = $props();

  const remote = new Remote<Output<'compareModels'>>();
  const load = (): void => void remote.load(() => query('compareModels', { models: names }));
  $effect(load);
  let showsPaper = $state(false);

  const labelOf = (key: string): string =>
    ({ preset: 'Preset', dataset: 'Dataset' })[key] ?? catalogue.findSetting(key)?.label ?? key;
  const actions = $derived([
    { label: "The paper's table", run: () => (showsPaper = true) },
    { label: 'Untick all', run: () => (place.ticked = []) },
    {
      label: 'Move to the trash…',
      refusal: names.some(isInTraining) ? 'One of their runs is going on.' : null,
      run: ondelete,
    },
  ]);

  const testedOn = ({ refitted, ranges }: Model) =>
    refitted && !refitted.isOtherMarket ? refitted.record.evidence.range : ranges.test;

  function noteOn(model: Model): string {
    const { refitted, dataset } = model;
    if (!refitted || refitted.isOtherMarket) return dataset.simulated ? 'simulated' : library.datasetNameOf(model);
    return `as ${refitted.record.name}${dataset.simulated ? ', simulated' : ''}`;
  }
</script>

<Sheet label="Comparison">
  {#snippet heading()}
    <h2>{names.length} models</h2>
    <div class="row push">
      <Menu label="Actions" items={actions} />
      <button
        class="button primary"
        disabled={names.length > MOST_COMPARED + 1}
        title="Up to {MOST_COMPARED + 1} models, on the bars, costs and sizing of {names[0]}"
        onclick={() => openBacktest({ kind: 'model', model: names[0] }, names.slice(1))}
      >
        Overlay on the chart
      </button>
    </div>
  {/snippet}

  <Loaded {remote} what="the comparison" retry={load}>
    {#snippet children({ models, differences, warnings })}
      <section aria-label="Test results">
        <h3>Test range, out of sample</h3>
        <ResultsTable
          columns={models.map((model) => ({
            title: model.name,
            note: noteOn(model),
            accounting: model.accounting,
            ...resultOf(model),
            isResult: true,
          }))}
        />
        <Notice tone="warning">{warnings.join(' ')}</Notice>
      </section>
      <section aria-label="Settings that differ">
        <h3>Settings that differ</h3>
        {#if differences.length === 0}
          <p class="muted">None: they were trained alike.</p>
        {:else}
          <table>
            <thead>
              <tr>
                <th>Setting</th>{#each models as { name } (name)}<th class="figure">{name}</th>{/each}
              </tr>
            </thead>
            <tbody>
              {#each differences as { key, values } (key)}
                <tr>
                  <th class="label" scope="row">{labelOf(key)}</th>
                  {#each values as value, at (at)}<td class={['figure', value === null && 'muted']}>
                      {value ?? 'n/a'}
                    </td>{/each}
                </tr>
              {/each}
            </tbody>
          </table>
        {/if}
      </section>
      <section aria-label="Costs and sizing">
        {#each models as model (model.name)}
          {const tested = $derived(testedOn(model))}
          <div>
            <p>
              {model.name} <span class="muted small">{tested && formatRange(tested)}</span>
              <ModelBadges {model} />
            </p>
            <CostsAndSizing accounting={model.accounting} />
          </div>
        {/each}
      </section>
    {/snippet}
  </Loaded>
</Sheet>

{#if showsPaper}<PaperDialog models={names} onclose={() => (showsPaper = false)} />{/if}

<style>
  .label {
    white-space: nowrap;
  }
  /* Long names and values wrap, or they would push the figures out of sight. */
  section :global(thead th.figure),
  td {
    min-width: 84px;
    white-space: normal;
    vertical-align: top;
  }
</style>
