<!-- @component A test of power: its form, its progress and its result. It goes on while other screens are shown. -->
<script lang="ts">
  import Play from '@lucide/svelte/icons/play';
  import Square from '@lucide/svelte/icons/square';
  import { DEFAULT_PRESET } from '../../../src/contract/catalogue';
  import { numberItems } from '../../../src/contract/entries/numbers';
  import type { Request } from '../../../src/contract/operations';
  import { DEFAULT_REPEATS, DEFAULT_SHARPES } from '../../../src/contract/power';
  import { number, whole } from '../../../src/contract/setting-fields';
  import { counted, listed } from '../../../src/presentation/format';
  import { describePower, powerChart, powerSentence, powerTable } from '../../../src/presentation/power';
  import SmallChart from '../../chart/SmallChart.svelte';
  import CellTable from '../../controls/CellTable.svelte';
  import CostsAndSizing from '../../controls/CostsAndSizing.svelte';
  import Empty from '../../controls/Empty.svelte';
  import Entry from '../../controls/Entry.svelte';
  import JobProgress from '../../controls/JobProgress.svelte';
  import Notice from '../../controls/Notice.svelte';
  import { catalogue } from '../../state/catalogue.svelte';
  import { readField, refusalOf } from '../../state/entries';
  import { failureOf, jobs } from '../../state/jobs.svelte';
  import { Remote } from '../../state/remote.svelte';
  import Field from './Field.svelte';

  let { request }: { request: Request<'power'> } = $props();

  let preset = $derived(request.preset ?? DEFAULT_PRESET);
  let sharpeText = $derived((request.sharpe ?? DEFAULT_SHARPES).join(', '));
  let repeatsText = $derived(String(request.repeats ?? DEFAULT_REPEATS));
  const readSharpes = (text: string): number[] => numberItems(text).map((item) => readField(number(0.1, 10), item));
  const readRepeats = (text: string): number => readField(whole(1, 500), text);
  const isValid = $derived(refusalOf(() => [readSharpes(sharpeText), readRepeats(repeatsText)]) === null);
  const presets = catalogue.presets.filter(({ agent }) => agent.can.study).map(({ name }) => name);

  /** Another preset may not read all of them. */
  const settings = $derived(
    Object.fromEntries(
      Object.entries(request.settings ?? {}).filter(
        ([key]) => catalogue.setting(key).group === 'study' || catalogue.reads(preset, key),
      ),
    ),
  );
  const inWords = (given: object, formulas: string[] = []): string =>
    listed([...Object.entries(given).map(([key, value]) => `${key}=${value}`), ...formulas]);
  const given = $derived(inWords(settings, request.feature));

  /** The one under way on these bars, or else the latest of this recipe. */
  const job = $derived(
    jobs
      .named('power')
      .findLast(
        ({ input, status }) =>
          input.dataset === request.dataset &&
          (status !== 'ended' || (input.preset === preset && inWords(input.settings, input.feature) === given)),
      ),
  );
  const isActive = $derived(job !== undefined && job.status !== 'ended');
  const power = $derived(job?.answer?.ok ? job.answer.value : null);
  const failure = $derived(job && failureOf(job));

  const submission = new Remote<number>();
  function submit(event: SubmitEvent): void {
    event.preventDefault();
    const [sharpe, repeats] = [readSharpes(sharpeText), readRepeats(repeatsText)];
    void submission.load(() => jobs.start('power', { ...request, preset, settings, sharpe, repeats }));
  }
</script>

<form class="card stack" aria-label="Test of power" onsubmit={submit}>
  <div class="row fields">
    <Field label="Preset">
      <select bind:value={preset} disabled={isActive}>
        {#each presets as name (name)}<option value={name}>{name}</option>{/each}
      </select>
    </Field>
    <Field label="Sharpe ratios to plant">
      <Entry bind:text={sharpeText} read={readSharpes} disabled={isActive} />
    </Field>
    <Field label="Repeats of each">
      <Entry class="repeats" bind:text={repeatsText} read={readRepeats} disabled={isActive} />
    </Field>
    {#if job && isActive}
      <button
        type="button"
        class="button"
        title="Finished repeats are shown"
        disabled={job.status === 'stopping'}
        onclick={() => jobs.stop(job.id)}
      >
        <Square size={11} fill="currentColor" /> Stop
      </button>
      <span class="row push progress"><JobProgress {job} /></span>
    {:else}
      <button class="button primary" disabled={submission.pending}><Play size={13} /> Start</button>
    {/if}
  </div>
  <p class="muted small">
    {#if isValid}
      {counted((readSharpes(sharpeText).length + 1) * readRepeats(repeatsText), 'repeat')}, with a control that has no
      edge. No model is saved, and no trial is counted.
      {given ? `With ${given}.` : "It uses the dataset's costs."}
    {/if}
  </p>
</form>

{#if submission.error}
  <Notice tone="error">{submission.error}</Notice>
{:else if failure}
  <Notice tone={failure.kind === 'cancelled' ? 'info' : 'error'}>
    {failure.kind === 'cancelled'
      ? 'It was stopped before each strength had a repeat. Press Start to run it again.'
      : failure.message}
  </Notice>
{/if}

{#if power}
  {#each power.warnings as warning (warning)}<Notice tone="warning">{warning}</Notice>{/each}
  <section class="card stack" aria-label="What the test found">
    <p class="answer">{powerSentence(power)}</p>
    <p class="muted small">{describePower(power)}</p>
    <CostsAndSizing accounting={power.accounting} />
  </section>
  <section class="card stack">
    <h3>How often each edge was found</h3>
    <SmallChart chart={powerChart(power)} />
    <CellTable label="Edges found" table={powerTable(power)} />
  </section>
{:else if !failure}
  <Empty
    title={isActive ? 'Planting edges and training' : 'Could an edge have been found here?'}
    detail={isActive
      ? 'The result appears here at the end. You can use the other screens meanwhile.'
      : 'This plants edges of known sizes in copies of your bars, trains on each, and counts how often the verdict is Edge. Press Start.'}
  />
{/if}

<style>
  .fields {
    align-items: end;
  }
  .progress {
    flex: 1;
    height: 28px;
    margin-left: 12px;
  }
  .fields :global(.repeats) {
    width: 96px;
  }
</style>
