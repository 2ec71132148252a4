<script lang="ts">
  import { onMount } from 'svelte';
  import { nextFreeName } from '../../../src/contract/names';
  import { feedsOf, SOURCES } from '../../../src/contract/sources';
  import FormulaField from '../../controls/FormulaField.svelte';
  import JobProgress from '../../controls/JobProgress.svelte';
  import NameSelect from '../../controls/NameSelect.svelte';
  import Notice from '../../controls/Notice.svelte';
  import { desktop } from '../../state/calls';
  import { formulaTerms } from '../../state/formulas.svelte';
  import { forward } from '../../state/forward.svelte';
  import { jobs } from '../../state/jobs.svelte';
  import { library } from '../../state/library.svelte';
  import { place } from '../../state/place.svelte';
  import { Remote } from '../../state/remote.svelte';
  import { studies } from '../../state/studies.svelte';
  import FollowingFields from './FollowingFields.svelte';

  const KINDS = { study: 'A study, refitted on all bars first', model: 'A model, as it is', rule: 'A rule' };

  onMount(() => studies.follow());

  const { form } = $derived(forward);
  const finished = $derived(studies.entries.flatMap(({ row }) => (row?.finished ? [row] : [])));
  const kind = $derived(form.kind ?? (finished.length > 0 ? 'study' : library.models.length > 0 ? 'model' : 'rule'));
  const choices = $derived((kind === 'study' ? finished : library.models).map(({ name }) => name));
  const source = $derived(kind === 'rule' ? form.rule.trim() : form[kind] || (choices[0] ?? ''));
  const ownDataset = $derived.by(() => {
    if (kind === 'rule') return library.datasets[0]?.name;
    const model = kind === 'model' && library.models.find(({ name }) => name === source);
    return model ? library.datasetNameOf(model) : finished.find(({ name }) => name === source)?.dataset.name;
  });
  const dataset = $derived(library.datasets.find(({ name }) => name === (form.dataset || ownDataset)));
  const [download] = $derived(dataset ? feedsOf(dataset) : []);
  const suggested = $derived(
    nextFreeName(
      forward.tests.map(({ name }) => name),
      kind === 'rule' ? 'rule' : source || 'test',
      '-forward',
    ),
  );
  const terms = formulaTerms(() => dataset?.name ?? '');

  const starting = new Remote<void>();
  const job = $derived(jobs.named('startForward').findLast(({ status }) => status !== 'ended'));

  function start(event: SubmitEvent): void {
    event.preventDefault();
    if (job || !source || !dataset) return;
    const request = {
      ...{ [kind]: source, dataset: dataset.name, name: form.name.trim() || suggested, settings: form.settings },
      folder: (!download && form.folder) || undefined,
      refitEvery: (kind !== 'rule' && form.refitEvery.trim()) || undefined,
      webhook: form.webhook.trim() || undefined,
    };
    void starting.load(async () => {
      const { name } = await jobs.run('startForward', request);
      await forward.refresh();
      [form.name, form.webhook, place.followed] = ['', '', name];
    });
  }

  async function pickFolder(): Promise<void> {
    const [folder] = await desktop('pickFolder', { title: 'Choose the folder to watch' });
    form.folder = folder ?? form.folder;
  }
</script>

<form class="stack" aria-label="New forward test" onsubmit={start}>
  <div>
    <h2>Follow it on bars that nobody has seen</h2>
    <p class="muted">
      Each decision goes to a journal before its outcome is known. Holdout places no orders. It follows while the app is
      open, and counts apart any bars that it has to catch up on.
    </p>
  </div>

  <div class="pair">
    <label>
      What to follow
      <select bind:value={() => kind, (chosen) => (form.kind = chosen)}>
        {#each Object.entries(KINDS) as [value, label] (value)}<option {value}>{label}</option>{/each}
      </select>
    </label>
    {#if kind !== 'rule'}
      <label>
        {kind === 'study' ? 'Study' : 'Model'}
        <NameSelect
          bind:value={() => source, (name) => (form[kind] = name)}
          disabled={choices.length === 0}
          items={choices}
          blank={choices.length === 0 ? 'None yet' : undefined}
        />
      </label>
    {/if}
  </div>
  {#if kind === 'rule'}
    <FormulaField
      bind:value={form.rule}
      label="Rule"
      terms={terms.current}
      placeholder="sign(sma(close, 50) - sma(close, 200))"
    />
  {/if}

  <div class="pair">
    <label>
      Dataset
      <NameSelect bind:value={() => dataset?.name ?? '', (name) => (form.dataset = name)} items={library.datasets} />
    </label>
    <label>Name <input bind:value={form.name} placeholder={suggested} spellcheck="false" /></label>
  </div>

  <div>
    New bars
    {#if download}
      <p class="muted">They are downloaded from {SOURCES[download.source].label} as each one closes.</p>
    {:else if form.folder}
      <p class="row muted">
        <span class="truncate" title={form.folder}>They come from the files in {form.folder}</span>
        <button type="button" class="link" onclick={() => (form.folder = '')}>Remove</button>
      </p>
    {:else}
      <p class="muted">
        They come when you append them to the dataset.
        <button type="button" class="link" onclick={pickFolder}>Watch a folder instead…</button>
      </p>
    {/if}
  </div>

  <div>
    Costs and sizing
    <p class="muted">
      {#if Object.keys(form.settings).length > 0}
        As in the backtest: {Object.entries(form.settings)
          .map(([key, value]) => `${key} = ${value}`)
          .join(', ')}.
        <button type="button" class="link" onclick={() => (form.settings = {})}>Reset</button>
      {:else}
        Those of the {kind === 'rule' ? 'dataset' : kind}, fixed at the start. For others, set them on the Backtest
        screen and press Follow there.
      {/if}
    </p>
  </div>

  <FollowingFields bind:form={forward.form} learns={kind !== 'rule'} />

  {#if starting.error}<Notice tone="error">{starting.error}</Notice>{/if}
  <div class="row">
    {#if job}
      <JobProgress {job} />
      <button type="button" class="button" onclick={() => jobs.stop(job.id)}>Cancel</button>
    {:else}
      <button class="button primary" disabled={!source || !dataset}>Start following</button>
      {#if !source}
        <span class="muted small">
          {kind === 'rule' ? 'Type a formula first.' : `This workspace has no finished ${kind} yet.`}
        </span>
      {:else if !dataset}<span class="muted small">Choose a dataset first.</span>{/if}
    {/if}
  </div>
</form>

<style>
  form {
    width: min(620px, 100%);
    padding: 16px 24px;
  }
  h2 {
    font-size: 15px;
  }
  .pair {
    display: grid;
    grid-template-columns: repeat(2, minmax(0, 1fr));
    gap: 12px;
  }
  label {
    display: grid;
    gap: 3px;
  }
</style>
