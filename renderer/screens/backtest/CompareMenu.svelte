<!-- @component Lays models, studies, rules and files of positions over the source that is shown. -->
<script lang="ts">
  import Layers from '@lucide/svelte/icons/layers';
  import { type ComparedSource, MOST_COMPARED, type SourceRequest } from '../../../src/contract/backtest-request';
  import { fileNameOf } from '../../../src/presentation/format';
  import Flyout from '../../controls/Flyout.svelte';
  import Name from '../../controls/Name.svelte';
  import { shown } from '../../state/backtest.svelte';
  import { formulaTerms } from '../../state/formulas.svelte';
  import { library } from '../../state/library.svelte';
  import { studies } from '../../state/studies.svelte';
  import IndicatorRow from './IndicatorRow.svelte';
  import { pickPositions } from './pick-positions';

  const MOST_LISTED = 50;

  /** `bars` are those that are shown, once the engine has said. */
  let { source, bars }: { source: SourceRequest; bars?: { name: string; hash: string } } = $props();

  let open = $state(false);
  const terms = formulaTerms(() => (open ? bars?.name : undefined));
  let search = $state('');
  $effect(() => {
    if (open) void studies.refresh();
  });

  const keyOf = (other: ComparedSource): string => JSON.stringify(other);
  const isFull = $derived(shown.compared.length >= MOST_COMPARED);
  const isTicked = (other: ComparedSource): boolean => shown.compared.some((one) => keyOf(one) === keyOf(other));

  function tick(other: ComparedSource, isOn = true): void {
    const rest = shown.compared.filter((one) => keyOf(one) !== keyOf(other));
    Object.assign(shown, { compared: isOn ? [...rest, other] : rest, range: undefined });
  }

  const choices = $derived.by((): { other: ComparedSource; name: string; about: string }[] => [
    ...shown.compared.flatMap((other) => {
      if (typeof other === 'string' || other.kind === 'study') return [];
      return other.kind === 'rule'
        ? { other, name: other.rule, about: 'Rule' }
        : { other, name: fileNameOf(other.file), about: 'File' };
    }),
    ...(studies.list.value?.studies ?? [])
      .map(({ name, verdict, dataset }) => ({ other: { kind: 'study', study: name } as const, name, verdict, dataset }))
      .filter(({ other, verdict, dataset }) => isTicked(other) || (verdict && dataset.hash === bars?.hash))
      .filter(({ name }) => source.kind !== 'study' || name !== source.study)
      .map(({ other, name }) => ({ other, name, about: 'Study' })),
    ...library.models
      .filter(({ name }) => source.kind !== 'model' || name !== source.model)
      .map((model) => ({ other: model.name, name: model.name, about: `Model of ${library.datasetNameOf(model)}` })),
  ]);
  const found = $derived(choices.filter(({ name }) => name.toLowerCase().includes(search.trim().toLowerCase())));
  const listed = $derived(found.filter(({ other }, index) => index < MOST_LISTED || isTicked(other)));

  async function addFile(): Promise<void> {
    const file = await pickPositions();
    if (file) tick({ kind: 'positions', file });
  }
</script>

<Flyout label="Compare" bind:open>
  {#snippet trigger()}<Layers size={14} /> Compare{shown.compared.length ? ` (${shown.compared.length})` : ''}{/snippet}
  <div class="stack small">
    <p class="muted">
      Lay up to {MOST_COMPARED} others over this one. They trade with the same costs and sizing, on the dates that none of
      them saw. Each counts as a trial.
    </p>
    {#if choices.length > 8}<input type="search" aria-label="Search" placeholder="Search" bind:value={search} />{/if}
    <div class="stack list">
      {#each listed as { other, name, about } (keyOf(other))}
        {const isRefused = $derived(isFull && !isTicked(other))}
        <label class="row" title={isRefused ? `${MOST_COMPARED} are ticked already` : name}>
          <input
            type="checkbox"
            aria-label={name}
            disabled={isRefused}
            bind:checked={() => isTicked(other), (isOn) => tick(other, isOn)}
          />
          <Name {name} />
          <span class="push muted truncate about">{about}</span>
        </label>
      {/each}
      {#if found.length > listed.length}<p class="muted">
          Search to find the other {found.length - listed.length}.
        </p>{/if}
    </div>
    {#if isFull}
      <p class="muted">Untick one to add another.</p>
    {:else if bars}
      <ul>
        <IndicatorRow
          dataset={bars.name}
          terms={terms.current}
          label="Rule to compare"
          placeholder="Add a rule, such as close > sma(close, 50)"
          onchange={({ formula }) => tick({ kind: 'rule', rule: formula })}
        />
      </ul>
      <button class="button" onclick={addFile}>Add a file of positions…</button>
    {/if}
  </div>
</Flyout>

<style>
  .stack {
    gap: 8px;
    width: 420px;
  }
  .list {
    max-height: 220px;
    overflow: hidden auto;
  }
  ul {
    list-style: none;
  }
  .about {
    flex: none;
    max-width: 140px;
  }
</style>
