<script lang="ts">
  import Play from '@lucide/svelte/icons/play';
  import { untrack } from 'svelte';
  import { type Dataset, datasetWarnings } from '../../../src/contract/datasets';
  import type { Output } from '../../../src/contract/operations';
  import { presetOf, PRESETS } from '../../../src/contract/presets';
  import { SETTING_GROUPS, type SettingKey, SETTINGS } from '../../../src/contract/settings';
  import Notice from '../../controls/Notice.svelte';
  import SimulatedBadge from '../../controls/SimulatedBadge.svelte';
  import Terms from '../../controls/Terms.svelte';
  import { describeDataset, freeName } from '../../format';
  import { query } from '../../state/calls';
  import { jobs } from '../../state/jobs.svelte';
  import { library } from '../../state/library.svelte';
  import { go } from '../../state/place.svelte';
  import { Remote } from '../../state/remote.svelte';
  import { draft, entryOf, givenSettings, keysInUse } from './draft.svelte';
  import { namesInTraining } from './runs';
  import SettingField from './SettingField.svelte';
  import SplitChart from './SplitChart.svelte';
  import SplitKey from './SplitKey.svelte';

  /** Leaves room in a name for the preset and a number. */
  const LONGEST_STEM = 56;
  const TYPING_PAUSE_MS = 150;

  let { dataset }: { dataset: Dataset } = $props();

  // Costs and dates that suit one market must not follow the user to another unseen.
  $effect.pre(() => {
    if (draft.dataset !== dataset.name) Object.assign(draft, { dataset: dataset.name, entries: {} });
  });

  const recipe = $derived({
    dataset: dataset.name,
    preset: draft.preset,
    fromModel: draft.fromModel ?? undefined,
    settings: givenSettings(),
  });
  const planning = new Remote<Output<'planTraining'> & { for: string }>();
  const basis = $derived(`${dataset.name}/${draft.preset}/${draft.fromModel}`);
  $effect(() => {
    const [request, planned] = [recipe, basis];
    const load = () => planning.load(async () => ({ ...(await query('planTraining', request)), for: planned }));
    // A plan reads the whole dataset, so it waits for a pause in the typing.
    const timer = setTimeout(load, untrack(() => planning.value?.for) === planned ? TYPING_PAUSE_MS : 0);
    return () => clearTimeout(timer);
  });
  /** While an entry is wrong, the last plan still gives the other fields their values. */
  const plan = $derived(planning.value?.for === basis ? planning.value : null);

  const keys = $derived(keysInUse());
  const isCost = (key: SettingKey): boolean => SETTINGS[key].group === 'costs';
  const advancedKeys = $derived(keys.filter((key) => key !== 'split' && !isCost(key)));
  const advancedEntries = $derived(advancedKeys.filter((key) => key in draft.entries).length);
  const { summary, caution } = $derived(presetOf(draft.preset));

  const takenNames = $derived([
    ...[...library.models, ...library.unfinished].map(({ name }) => name),
    ...namesInTraining(),
  ]);
  const suggestedName = $derived(
    freeName(
      `${(draft.fromModel ?? dataset.name).slice(0, LONGEST_STEM)}-${draft.fromModel ? 'further' : draft.preset}`,
      takenNames,
    ),
  );
  const name = $derived(draft.name.trim() || suggestedName);

  const submission = new Remote<void>();
  const problem = $derived(
    planning.error ??
      (takenNames.includes(name) ? `A model or a run is named "${name}" already. Choose another name.` : null),
  );

  function confirmCosts(): void {
    for (const cost of plan?.accounting.assumed ?? []) {
      draft.entries[`costs.${cost}`] = entryOf(plan?.accounting.costs[cost]);
    }
  }

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    void submission.load(async () => {
      go('Train', { run: await jobs.start('train', { ...recipe, name }) });
      draft.name = '';
    });
  }
</script>

<form aria-label="New run" onsubmit={submit} oninput={() => (submission.error = null)}>
  <div class="fields">
    <section>
      <label>
        Dataset
        <select bind:value={() => dataset.name, (name) => go('Train', { dataset: name })}>
          {#each library.datasets as { name } (name)}<option value={name}>{name}</option>{/each}
        </select>
      </label>
      <p class="muted small note"><SimulatedBadge of={dataset} /> {describeDataset(dataset)}</p>
      {#each datasetWarnings(dataset, plan?.features) as warning (warning)}
        <Notice tone="warning">{warning}</Notice>
      {/each}
      {#if draft.fromModel}
        <Notice tone="info">
          Training <strong>{draft.fromModel}</strong> further, into a new model. It keeps its network, inputs and
          scaler. Choose newer bars.
          {#snippet action()}
            <button type="button" class="link" onclick={() => (draft.fromModel = null)}>Start afresh</button>
          {/snippet}
        </Notice>
      {/if}
      <label>
        Preset
        <select bind:value={draft.preset} disabled={draft.fromModel !== null}>
          {#each Object.keys(PRESETS) as preset (preset)}<option value={preset}>{preset}</option>{/each}
        </select>
      </label>
      <p class="muted small note">{summary}</p>
      {#if caution}<Notice tone="warning">{caution}</Notice>{/if}
      <label>Name <input bind:value={draft.name} placeholder={suggestedName} /></label>
    </section>

    <section>
      <SettingField key="split" {plan} />
      <SplitChart {dataset} ranges={plan?.ranges} onchange={(split) => (draft.entries.split = split)} />
      {#if plan && !planning.error}<SplitKey ranges={plan.ranges} />{/if}
    </section>

    <section aria-label={SETTING_GROUPS.costs}>
      <h2 class="muted small">{SETTING_GROUPS.costs}</h2>
      {#each keys.filter(isCost) as key (key)}<SettingField {key} {plan} />{/each}
      {#if plan?.accounting.assumed.length}
        <Notice tone="warning">
          Costs marked “assumed” are a guess. Enter your broker's, or confirm these.
          {#snippet action()}<button type="button" class="link" onclick={confirmCosts}>Confirm</button>{/snippet}
        </Notice>
      {/if}
    </section>

    <details>
      <summary>
        Advanced {#if advancedEntries > 0}<span class="muted small">{advancedEntries} set</span>{/if}
      </summary>
      {#each Object.entries(SETTING_GROUPS) as [group, title] (group)}
        {const inGroup = $derived(advancedKeys.filter((key) => SETTINGS[key].group === group))}
        {#if inGroup.length > 0}
          <section aria-label="{title} settings">
            <h2 class="muted small">{title}</h2>
            {#each inGroup as key (key)}<SettingField {key} {plan} />{/each}
          </section>
        {/if}
      {/each}
    </details>
  </div>

  <footer class="stack">
    {#if problem ?? submission.error}
      <Notice tone="error">{problem ?? submission.error}</Notice>
    {:else if plan}
      {#if plan.settings.schedule === 'async'}
        <Notice tone="warning">
          The async schedule is not repeatable: the same seed gives other weights each time.
        </Notice>
      {/if}
      <Terms accounting={plan.accounting} />
    {/if}
    <button class="button primary" disabled={problem !== null || submission.pending}><Play size={13} /> Train</button>
  </footer>
</form>

<style>
  form {
    --label-width: 104px;
    display: grid;
    grid-template: minmax(0, 1fr) auto / minmax(0, 1fr);
    height: 100%;
  }
  .fields {
    overflow: auto;
  }
  section {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 5px;
    padding: 12px 16px;
    border-bottom: 1px solid var(--line);
  }
  label {
    display: grid;
    grid-template-columns: var(--label-width) minmax(0, 1fr);
    align-items: center;
    gap: 8px;
  }
  .note {
    margin-bottom: 6px;
  }
  summary {
    padding: 10px 16px;
    font-weight: 600;
    cursor: pointer;
  }
  summary span {
    margin-left: 6px;
    font-weight: 400;
  }
  footer {
    gap: 8px;
    padding: 10px 16px 12px;
    border-top: 1px solid var(--line);
  }
  footer .button {
    height: 32px;
  }
</style>
