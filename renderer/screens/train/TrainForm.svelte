<script lang="ts">
  import Play from '@lucide/svelte/icons/play';
  import { untrack } from 'svelte';
  import { datasetWarnings } from '../../../src/contract/dataset-warnings';
  import type { Dataset } from '../../../src/contract/datasets';
  import { nextFreeName } from '../../../src/contract/names';
  import type { Output } from '../../../src/contract/operations';
  import { catalogue } from '../../state/catalogue.svelte';
  import { describeDataset } from '../../../src/presentation/datasets';
  import { say } from '../../../src/presentation/messages';
  import AdvancedFields from '../../controls/AdvancedFields.svelte';
  import CostFields from '../../controls/CostFields.svelte';
  import EntriesAside from '../../controls/EntriesAside.svelte';
  import InputList from '../../controls/InputList.svelte';
  import Notice from '../../controls/Notice.svelte';
  import PortfolioFields from '../../controls/PortfolioFields.svelte';
  import SettingsForm from '../../controls/SettingsForm.svelte';
  import SimulatedBadge from '../../controls/SimulatedBadge.svelte';
  import TrainingNotes from '../../controls/TrainingNotes.svelte';
  import CostsAndSizing from '../../controls/CostsAndSizing.svelte';
  import NameSelect from '../../controls/NameSelect.svelte';
  import { query } from '../../state/calls';
  import { instrumentEdits } from '../../state/instrument-edits.svelte';
  import { jobs } from '../../state/jobs.svelte';
  import { library } from '../../state/library.svelte';
  import { go } from '../../state/place.svelte';
  import { Remote } from '../../state/remote.svelte';
  import { draft, draftFor, givenSettings, keysInUse, portfolioKeys, presetsOnOffer } from '../../state/draft.svelte';
  import { namesInTraining } from '../../state/runs';
  import SettingField from '../../controls/SettingField.svelte';
  import SplitChart from './SplitChart.svelte';
  import SplitKey from './SplitKey.svelte';

  const TYPING_PAUSE_MS = 150;

  let { dataset }: { dataset: Dataset } = $props();

  $effect.pre(() => draftFor(dataset.name));

  const recipe = $derived({
    dataset: dataset.name,
    preset: draft.namedPreset,
    fromModel: draft.fromModel ?? undefined,
    settings: givenSettings(),
  });
  const planning = new Remote<Output<'planTraining'> & { for: string }>();
  const basis = $derived(`${dataset.name}/${draft.preset}/${draft.fromModel}`);
  /** A plan rests on these too, and they can be saved from this screen. */
  const terms = $derived(JSON.stringify([dataset.hash, dataset.instrument]));
  $effect(() => {
    const [request, planned] = [recipe, basis, terms];
    const load = () => planning.load(async () => ({ ...(await query('planTraining', request)), for: planned }));
    // A plan reads the whole dataset, so it waits for a pause in the typing.
    const timer = setTimeout(load, untrack(() => planning.value?.for) === planned ? TYPING_PAUSE_MS : 0);
    return () => clearTimeout(timer);
  });
  /** While an entry is wrong, the last plan still gives the other fields their values. */
  const plan = $derived(planning.value?.for === basis ? planning.value : null);

  const advancedKeys = $derived(
    keysInUse().filter(
      (key) =>
        key !== 'split' &&
        !portfolioKeys().includes(key) &&
        key !== 'features' &&
        catalogue.setting(key).group !== 'costs',
    ),
  );
  const { summary, caution } = $derived(catalogue.preset(draft.preset));

  const takenNames = $derived([
    ...[...library.models, ...library.unfinished].map(({ name }) => name),
    ...namesInTraining(),
  ]);
  const suggestedName = $derived(
    nextFreeName(takenNames, draft.fromModel ?? dataset.name, `-${draft.fromModel ? 'further' : draft.preset}`),
  );
  const name = $derived(draft.name.trim() || suggestedName);

  const submission = new Remote<void>();
  const problem = $derived(
    instrumentEdits.obstacle(dataset.name) ??
      planning.error ??
      (takenNames.includes(name) ? `A model or a run is named "${name}" already. Choose another name.` : null),
  );

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    void submission.load(async () => {
      go('Train', { run: await jobs.start('train', { ...recipe, name }) });
      draft.name = '';
    });
  }
</script>

<SettingsForm aria-label="New run" onsubmit={submit} oninput={() => (submission.error = null)}>
  <section>
    <label>
      Dataset
      <NameSelect bind:value={() => dataset.name, (name) => go('Train', { dataset: name })} items={library.datasets} />
    </label>
    <p class="muted small"><SimulatedBadge of={dataset} /> {describeDataset(dataset)}</p>
    <EntriesAside idle={(key) => catalogue.setting(key).group !== 'study' && !keysInUse().includes(key)} />
    {#each datasetWarnings(dataset, plan?.features) as warning (warning.code)}
      <Notice tone="warning">{say(warning, 'window')}</Notice>
    {/each}
    {#if draft.fromModel}
      <Notice tone="info">
        Training <strong>{draft.fromModel}</strong> further, into a new model. It keeps its network, inputs and scaler.
        Choose newer bars.
        {#snippet action()}
          <button type="button" class="link" onclick={() => (draft.fromModel = null)}>Start afresh</button>
        {/snippet}
      </Notice>
    {/if}
    <label>
      Preset
      <select bind:value={draft.preset} disabled={draft.fromModel !== null}>
        {#each presetsOnOffer() as { name: preset } (preset)}<option value={preset}>{preset}</option>{/each}
      </select>
    </label>
    <p class="muted small">{summary}</p>
    {#if caution}<Notice tone="warning">{caution}</Notice>{/if}
    <TrainingNotes notes={plan?.trainingNotes} />
    <label>Name <input bind:value={draft.name} placeholder={suggestedName} /></label>
  </section>

  {#if !draft.fromModel && keysInUse().includes('features')}
    <InputList {dataset} />
  {/if}

  <section>
    <SettingField key="split" {plan} />
    <SplitChart {dataset} ranges={plan?.ranges} onchange={(split) => (draft.entries.split = split)} />
    {#if plan && !planning.error}<SplitKey ranges={plan.ranges} />{/if}
  </section>

  <PortfolioFields {plan} />
  <CostFields {plan} />
  <AdvancedFields keys={advancedKeys} {plan} />

  {#snippet footer()}
    {#if problem ?? submission.error}
      <Notice tone="error">{problem ?? submission.error}</Notice>
    {:else if plan}
      {#if !plan.repeatable}
        <Notice tone="warning">This run is not repeatable: the same seed gives other weights each time.</Notice>
      {/if}
      <CostsAndSizing accounting={plan.accounting} />
    {/if}
    <button class="button primary" disabled={problem !== null || submission.pending}><Play size={13} /> Train</button>
  {/snippet}
</SettingsForm>
