<!-- @component A dataset's splits, rolls and dividends: proposals to confirm or drop, and a line to add or correct one. -->
<script lang="ts">
  import type { Adjustment, Dataset } from '../../../src/contract/datasets';
  import { hasCode } from '../../../src/contract/errors';
  import type { Request } from '../../../src/contract/operations';
  import { dateShiftOf } from '../../../src/contract/trading-dates';
  import { adjustmentSize, describeAdjustment, describeAftermath } from '../../../src/presentation/datasets';
  import { formatBar } from '../../../src/presentation/times';
  import Badge from '../../controls/Badge.svelte';
  import Notice from '../../controls/Notice.svelte';
  import { query } from '../../state/calls';
  import { library } from '../../state/library.svelte';
  import { Remote } from '../../state/remote.svelte';
  import { subjectOf } from './subject';

  let { dataset, basket }: { dataset: Dataset; /** The name of the basket that it is a member of. */ basket?: string } =
    $props();
  const hasProposals = $derived(dataset.adjustments.some(({ confirmed }) => !confirmed));
  const dateShift = $derived(dateShiftOf(dataset));
  const hasDividends = $derived(
    dataset.hasAdjustedClose || dataset.adjustments.some(({ kind }) => kind === 'dividend'),
  );
  const dividendColumns = $derived(
    hasDividends ? [] : dataset.columns.filter((name) => /div|分红|配当|дивид/i.test(name)),
  );
  const editing = new Remote<{ aftermath: string; doubts: string[] }>();
  let entry = $state({ kind: 'split' as Adjustment['kind'] | 'drop', when: '', size: '' });
  /** The prices contradict the entry, which the user may add all the same. */
  let isQuestioned = $state(false);

  async function apply(change: Omit<Request<'editDataset'>, 'dataset'>) {
    isQuestioned = false;
    const edited = await query('editDataset', { ...subjectOf(dataset, basket), ...change }).catch((error) => {
      isQuestioned = hasCode(error, 'jump-contradicted');
      throw error;
    });
    await library.refresh();
    return { aftermath: describeAftermath('edit', edited), doubts: edited.doubts ?? [] };
  }
  const edit = (change: Parameters<typeof apply>[0]) => editing.load(() => apply(change));

  function add(force = false): void {
    const { kind, when, size } = entry;
    void editing.load(async () => {
      const outcome = await apply({
        [kind]: [[when.trim(), kind !== 'drop' && size.trim()].filter(Boolean).join('=')],
        force,
      });
      entry = { kind, when: '', size: '' };
      return outcome;
    });
  }
</script>

<section class="stack" aria-label="Splits and rolls">
  <div class="row">
    <h3>Splits and rolls</h3>
    {#if hasProposals}<button class="button primary push" onclick={() => edit({ confirm: ['all'] })}>
        Confirm all
      </button>{/if}
  </div>
  {#if hasProposals}
    <Notice tone="warning">Until you confirm a jump, training and backtests count it as a gain or a loss.</Notice>
  {:else if dataset.adjustments.length === 0}
    <p class="muted small">
      {dataset.hasAdjustedClose
        ? "Prices are adjusted from the file's adjusted close."
        : 'None. Add any that the import missed.'}
    </p>
  {/if}
  {#if dataset.adjustments.length > 0 || dataset.realJumps}
    <div class="list">
      <table class="small">
        <tbody>
          {#each dataset.adjustments as adjustment (adjustment.time + adjustment.kind)}
            {const { time, kind, confirmed } = $derived(adjustment)}
            {const subject = $derived(describeAdjustment(adjustment, dateShift))}
            <tr>
              <td class="truncate">{formatBar(time, dateShift)}</td>
              <td>{kind}</td>
              <td class="figure">{adjustmentSize(adjustment)}</td>
              <td class="figure">
                {#if confirmed}<Badge>Confirmed</Badge>
                {:else}<button
                    class="link"
                    aria-label="Confirm the {subject}"
                    onclick={() => edit({ confirm: [time] })}
                  >
                    Confirm
                  </button>{/if}
              </td>
              <td class="figure">
                <button class="link" aria-label="Drop the {subject}" onclick={() => edit({ drop: [time] })}>
                  Drop
                </button>
              </td>
            </tr>
          {/each}
          {#each dataset.realJumps ?? [] as time (time)}
            <tr>
              <td class="truncate">{formatBar(time, dateShift)}</td>
              <td colspan="2">jump</td>
              <td class="figure"><Badge>Real move</Badge></td>
              <td></td>
            </tr>
          {/each}
        </tbody>
      </table>
    </div>
  {/if}
  {#each dividendColumns as column (column)}
    <p class="muted small">
      If the prices are as traded: <button class="link" onclick={() => edit({ dividend: [column] })}>
        Count the dividends in {column}
      </button>
    </p>
  {/each}
  <form
    class="row"
    oninput={() => (isQuestioned = false)}
    onsubmit={(event) => {
      event.preventDefault();
      add();
    }}
  >
    <select aria-label="Kind" bind:value={entry.kind}>
      <option value="split">Split</option><option value="roll">Roll</option><option value="dividend">
        Dividend
      </option><option value="drop">Real move</option>
    </select>
    <input aria-label="First day at the new price" placeholder="YYYY-MM-DD" required bind:value={entry.when} />
    <input
      aria-label="Ratio"
      placeholder={{ split: 'New:old, as 4:1', roll: 'Ratio, or the jump', dividend: 'Amount a share', drop: '' }[
        entry.kind
      ]}
      disabled={entry.kind === 'drop'}
      bind:value={entry.size}
    />
    <button class="button" disabled={editing.pending}>Add</button>
  </form>
  {#if editing.error}
    <Notice tone="error">
      {editing.error}
      {#if isQuestioned}<button class="link" onclick={() => add(true)}>Add it all the same</button>{/if}
    </Notice>
  {:else if editing.value}
    {#each editing.value.doubts as doubt (doubt)}<Notice tone="warning">{doubt}</Notice>{/each}
    {#if editing.value.aftermath}<p class="muted small" role="status">{editing.value.aftermath}</p>{/if}
  {/if}
</section>

<style>
  .list {
    max-height: 320px;
    overflow-y: auto;
  }
  td {
    padding: 4px 0 4px 8px;
  }
  td:first-child {
    padding-left: 0;
  }
  form select {
    flex: none;
    width: auto;
  }
</style>
