<!-- @component Chooses the file of a basket's table of instruments. -->
<script lang="ts" module>
  import { desktop } from '../../state/calls';

  export async function pickInstruments(): Promise<string | undefined> {
    const kinds = [{ name: 'Tables', extensions: ['csv', 'txt', 'tsv', 'json', 'xlsx', 'parquet'] }];
    return (await desktop('pickFiles', { title: 'Open a table of instruments', kinds })).at(0);
  }
</script>

<script lang="ts">
  import { fileNameOf } from '../../../src/presentation/format';

  let { file = $bindable() }: { file: string } = $props();
</script>

<div class="field" role="group" aria-label="Table of instruments">
  <span class="muted small">Table of instruments</span>
  <div class="row">
    <button class="button" type="button" onclick={async () => (file = (await pickInstruments()) ?? file)}>
      Choose…
    </button>
    {#if file}
      <span class="truncate" title={file}>{fileNameOf(file)}</span>
      <button class="link push small" type="button" onclick={() => (file = '')}>Remove</button>
    {:else}
      <span class="muted small">Classes and costs, by symbol</span>
    {/if}
  </div>
</div>

<style>
  .field {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 3px;
  }
</style>
