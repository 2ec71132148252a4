<!-- @component The latest models and studies, each a click from where it was left. -->
<script lang="ts" module>
  import type { Model } from '../../../src/contract/models';
  import { library } from '../../state/library.svelte';
  import { type Entry, studies } from '../../state/studies.svelte';

  const MOST_SHOWN = 5;

  export type Work = { key: string; name: string; dataset?: string; time?: string; model?: Model; entry?: Entry };

  /** Newest first. A study stands for the model that it saved, and one that is not stored yet is the newest. */
  export function recentWork(): Work[] {
    const models = library.models.filter(({ isLastFold }) => !isLastFold).slice(0, MOST_SHOWN);
    const work: Work[] = [
      ...models.map((model) => {
        const { name, createdAt: time } = model;
        return { key: `model ${name}`, name, dataset: library.datasetNameOf(model), time, model };
      }),
      ...studies.entries.slice(0, MOST_SHOWN).map((entry) => {
        const { name, row } = entry;
        return { key: `study ${name}`, name, dataset: row?.dataset.name, time: row?.createdAt, entry };
      }),
    ];
    const age = ({ time }: Work): number => (time ? Date.parse(time) : Number.MAX_SAFE_INTEGER);
    return work.sort((a, b) => age(b) - age(a)).slice(0, MOST_SHOWN);
  }
</script>

<script lang="ts">
  import { resultOf } from '../../../src/contract/models';
  import { formatInZone } from '../../../src/presentation/times';
  import Badge from '../../controls/Badge.svelte';
  import Figure from '../../controls/Figure.svelte';
  import Name from '../../controls/Name.svelte';
  import SimulatedBadge from '../../controls/SimulatedBadge.svelte';
  import StudyState from '../../controls/StudyState.svelte';
  import { go } from '../../state/place.svelte';
  import { preferences } from '../../state/preferences.svelte';

  let { work }: { work: Work[] } = $props();
</script>

<section aria-label="Recent work">
  <h2>Recent work</h2>
  <table>
    <thead>
      <tr>
        <th>Name</th>
        <th class="dataset">Dataset</th>
        <th class="kind">Kind</th>
        <th class="figure result">Test return</th>
        <th class="figure time">Made</th>
      </tr>
    </thead>
    <tbody>
      {#each work as { key, name, dataset, time, model, entry } (key)}
        {const metrics = $derived(model ? resultOf(model).metrics : entry?.row?.metrics)}
        <tr>
          <th scope="row">
            <span class="row">
              <button
                class="link truncate"
                aria-label={name}
                onclick={() => (model ? go('Models', { listed: name }) : go('Studies', { study: name }))}
              >
                <Name {name} />
              </button>
              <SimulatedBadge of={(model ?? entry?.row)?.dataset ?? { simulated: false }} />
              {#if model?.accounting.fill === 'close'}<Badge tone="warning">Optimistic fills</Badge>{/if}
            </span>
          </th>
          <td class="muted small"><Name name={dataset ?? ''} /></td>
          <td class="muted small truncate">
            {#if entry}Study: <StudyState {entry} />{:else}{model?.refitted ? 'Refitted model' : 'Model'}{/if}
          </td>
          <td class="figure">
            {#if metrics}<Figure name="totalReturn" {metrics} />{/if}
          </td>
          <td class="muted small figure">{time && formatInZone(time, preferences.zone)}</td>
        </tr>
      {/each}
    </tbody>
  </table>
</section>

<style>
  h2 {
    font-size: 14px;
  }
  table {
    table-layout: fixed;
  }
  th,
  td {
    padding: 5px 12px 5px 0;
  }
  .dataset {
    width: 20%;
  }
  .kind {
    width: 136px;
  }
  .result {
    width: 92px;
  }
  .time {
    width: 132px;
  }
</style>
