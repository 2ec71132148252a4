<script lang="ts">
  import { nextFreeName } from '../../../src/contract/names';
  import { catalogue } from '../../state/catalogue.svelte';
  import { A3C_PAPER } from '../../../src/contract/paper';
  import { COMMON_SETTINGS } from '../../../src/contract/settings';
  import { grouped, roughDuration } from '../../../src/presentation/format';
  import Dialog from '../../controls/Dialog.svelte';
  import Notice from '../../controls/Notice.svelte';
  import { jobs } from '../../state/jobs.svelte';
  import { library } from '../../state/library.svelte';
  import { go } from '../../state/place.svelte';
  import { Remote } from '../../state/remote.svelte';
  import { givenSettings, readSetting, valueOf } from '../../state/draft.svelte';
  import { refusalOf } from '../../state/entries';

  const ARCHITECTURES = catalogue.presets.filter(({ agent }) => agent.replicates === A3C_PAPER);
  const ASSUMED_STEPS_A_SECOND = 100_000;

  let { dataset, onclose }: { dataset: string; onclose: () => void } = $props();

  let budget = $state('5,000,000');
  const steps = $derived(COMMON_SETTINGS.steps.schema.safeParse(valueOf('steps', budget)).data);
  const stems = $derived(
    [...library.models, ...library.unfinished].flatMap(({ name }) => /^(.*)-paper-\w+$/.exec(name)?.[1] ?? []),
  );
  const name = $derived(nextFreeName(stems, dataset.slice(0, 56)));

  const secondsAStep = $derived(
    ARCHITECTURES.map(
      (preset) =>
        1 / (library.models.find((model) => model.preset === preset.name)?.stepsPerSecond ?? ASSUMED_STEPS_A_SECOND),
    ).reduce((sum, seconds) => sum + seconds),
  );

  const submission = new Remote<void>();
  function submit(event: SubmitEvent): void {
    event.preventDefault();
    const account = Object.entries(givenSettings()).filter(([key]) => catalogue.isAccountSetting(key));
    void submission.load(async () => {
      go('Train', {
        run: await jobs.start('paperExperiment', {
          dataset,
          name,
          settings: { ...Object.fromEntries(account), steps },
        }),
      });
      onclose();
    });
  }
</script>

<Dialog title="The paper's experiment" width={520} {onclose}>
  <form class="stack" onsubmit={submit}>
    <p>
      Trains the A3C paper's seven architectures on the first three months of <strong>{dataset}</strong>, and tests them
      on the next three and six, so it needs nine months of bars. It uses the form's costs and account settings, and
      saves the models as {name}-{ARCHITECTURES[0].name} and so on.
    </p>
    <label class="row">Steps for each <input class="figure" aria-invalid={!steps} bind:value={budget} /></label>
    {#if steps}
      <Notice tone="warning">
        <strong>This takes roughly {roughDuration(steps * secondsAStep)}</strong>, and other runs wait for it. That is
        at each architecture's last speed, or {grouped(ASSUMED_STEPS_A_SECOND)} steps a second for one not yet run. The paper's
        presets take {grouped(Number(ARCHITECTURES[0].settings.steps))} steps each.
      </Notice>
    {:else}
      <Notice tone="error">Steps: {refusalOf(() => readSetting('steps', budget))}</Notice>
    {/if}
    <p class="muted small">{ARCHITECTURES[0].caution}</p>
    {#if submission.error}<Notice tone="error">{submission.error}</Notice>{/if}
    <button class="button primary push" disabled={!steps || submission.pending}>Run the experiment</button>
  </form>
</Dialog>

<style>
  input {
    flex: 0 0 160px;
  }
</style>
