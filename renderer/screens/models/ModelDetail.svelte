<script lang="ts">
  import { datasetWarnings } from '../../../src/contract/dataset-warnings';
  import { say } from '../../../src/presentation/messages';
  import { EXPORT_EXTENSIONS, type ExportFormat } from '../../../src/contract/exports';
  import type { Model } from '../../../src/contract/models';
  import type { Output } from '../../../src/contract/operations';
  import { RANGE_NAMES } from '../../../src/contract/results';
  import { fileNameOf } from '../../../src/presentation/format';
  import { EXPORT_LABELS, RANGES } from '../../../src/presentation/labels';
  import Diagnoses from '../../controls/Diagnoses.svelte';
  import Dialog from '../../controls/Dialog.svelte';
  import InputImportance from '../../controls/InputImportance.svelte';
  import Menu, { type MenuItem } from '../../controls/Menu.svelte';
  import ModelBadges from '../../controls/ModelBadges.svelte';
  import TrainingNotes from '../../controls/TrainingNotes.svelte';
  import Name from '../../controls/Name.svelte';
  import Notice from '../../controls/Notice.svelte';
  import RefitButton from '../../controls/RefitButton.svelte';
  import RefitProgress from '../../controls/RefitProgress.svelte';
  import CostsAndSizing from '../../controls/CostsAndSizing.svelte';
  import { desktop, query } from '../../state/calls';
  import { catalogue } from '../../state/catalogue.svelte';
  import { forward } from '../../state/forward.svelte';
  import { library } from '../../state/library.svelte';
  import { Remote } from '../../state/remote.svelte';
  import { backtestModel, openBacktest } from '../../state/backtest.svelte';
  import { lackOfDataset, runAgain, trainFurther } from '../../state/recipes';
  import { isInTraining } from '../../state/runs';
  import { act, exportModel, present } from './actions.svelte';
  import Annotations from './Annotations.svelte';
  import CarriedResult from './CarriedResult.svelte';
  import LastPosition from './LastPosition.svelte';
  import LookAhead from './LookAhead.svelte';
  import PaperDialog from './PaperDialog.svelte';
  import Provenance from './Provenance.svelte';
  import Rename from './Rename.svelte';
  import ResultsTable from './ResultsTable.svelte';
  import Sheet from './Sheet.svelte';

  let { model, ondelete }: { model: Model; ondelete: () => void } = $props();

  const name = $derived(model.name);
  let dialog = $state<'rename' | 'paper' | null>(null);
  /** How to feed the network that has just been exported. */
  let manual = $state<string | null>(null);

  const dataset = $derived(library.datasetOf(model));
  const warnings = $derived(
    dataset?.hash === model.dataset.hash
      ? datasetWarnings(dataset, model.features).map((warning) => say(warning, 'window'))
      : [],
  );

  const opened = new Remote<Output<'showModel'>>();
  $effect(() => {
    void library.datasets;
    void opened.load(() => query('showModel', { model: name }));
  });

  const refusals = new Remote<Output<'exportRefusals'>>();
  $effect(() => void refusals.load(() => query('exportRefusals', { model: name })));

  async function write(format: ExportFormat): Promise<string | null> {
    const written = await exportModel(name, format);
    if (!written) return null;
    const { file, beside, description } = written;
    manual = description;
    return `Exported ${name} to ${[file, ...beside.map(fileNameOf)].join(', with ')}.`;
  }

  async function duplicate(): Promise<string> {
    const copy = await query('duplicateModel', { model: name });
    await present(copy.name);
    return `Made ${copy.name}.`;
  }

  const formats = $derived(
    (Object.keys(EXPORT_EXTENSIONS) as ExportFormat[]).map((format) => ({
      label: `${EXPORT_LABELS[format]}…`,
      refusal: refusals.value?.[format],
      run: () => act(() => write(format)),
    })),
  );
  const whileTraining = $derived(isInTraining(name) ? 'Its run is going on.' : null);
  const startsAfresh = $derived(
    catalogue.findPreset(model.preset)?.agent.can.trainFurther ? null : 'Its agent always starts afresh.',
  );
  const more: MenuItem[] = $derived([
    { label: 'Follow forward…', run: () => forward.setUp({ kind: 'model', model: name }) },
    { label: 'Train further', refusal: startsAfresh, run: () => trainFurther(model) },
    {
      label: 'Run again with changes',
      refusal: lackOfDataset(model),
      run: () => act(() => runAgain(model).then(() => null)),
    },
    {
      label: "The paper's table",
      refusal: model.accounting.portfolio && 'It is for one instrument, and this is a basket.',
      run: () => (dialog = 'paper'),
    },
    { label: 'Rename…', refusal: whileTraining, run: () => (dialog = 'rename') },
    { label: 'Duplicate', run: () => act(duplicate) },
    { label: 'Show in the folder', run: () => act(() => desktop('revealModel', { model: name }).then(() => null)) },
    { label: 'Move to the trash…', refusal: whileTraining, run: ondelete },
  ]);
  const columns = $derived(
    RANGE_NAMES.map((range) => ({
      title: RANGES[range].label,
      note: RANGES[range].role,
      accounting: model.accounting,
      metrics: model.metrics[range] && { ...model.metrics[range], suspect: model.metrics.test?.suspect },
      buyAndHold: model.buyAndHold[range],
      isResult: range === 'test',
    })),
  );
</script>

<Sheet label="Model">
  {#snippet heading()}
    <h2 class="truncate" aria-label={name}><Name {name} /></h2>
    <ModelBadges {model} />
    <div class="row push">
      <Menu label="Actions" items={more} />
      <Menu label="Export" items={formats} />
      <RefitButton of={{ kind: 'model', source: name }} />
      <button class="button primary" onclick={() => backtestModel(name)}>Open backtest</button>
    </div>
  {/snippet}

  <section aria-label="Results">
    <RefitProgress of={{ kind: 'model', source: name }} />
    <Diagnoses diagnoses={model.diagnoses} brief />
    <TrainingNotes notes={model.trainingNotes} />
    {#each warnings as warning (warning)}<Notice tone="warning">{warning}</Notice>{/each}
    {#each opened.value?.warnings ?? [] as warning (warning)}
      <Notice tone="warning">
        {warning}
        {#snippet action()}
          <button
            class="link"
            onclick={() => openBacktest({ kind: 'model', model: name, dataset: opened.value?.datasetNow ?? undefined })}
          >
            Backtest on today's data
          </button>
        {/snippet}
      </Notice>
    {/each}
    {#if model.refitted}
      <CarriedResult {model} refitted={model.refitted} outlook={opened.value?.outlook} />
    {:else}
      <ResultsTable {columns} />
    {/if}
    <CostsAndSizing accounting={model.accounting} />
    {#if model.metrics.test?.suspect}
      <Notice tone="error"><strong>Suspect.</strong> {model.metrics.test.suspect}</Notice>
    {:else if model.metrics.test?.trades}<p class="muted small">
        A profit may be luck. The backtest's verdict says whether this one holds.
      </p>{/if}
  </section>
  <InputImportance of="model" {name} version={model.weightsHash} />
  <LastPosition {model} />
  <LookAhead {model} />
  <Annotations {model} />
  <Provenance {model} />
</Sheet>

{#if dialog === 'rename'}
  <Rename model={name} onclose={() => (dialog = null)} />
{:else if dialog === 'paper'}
  <PaperDialog models={[name]} onclose={() => (dialog = null)} />
{:else if manual}
  <Dialog title="How to feed the exported model" width={720} onclose={() => (manual = null)}>
    <textarea class="small" aria-label="Description of the inputs" readonly value={manual}></textarea>
  </Dialog>
{/if}

<style>
  textarea {
    font-family: monospace;
  }
</style>
