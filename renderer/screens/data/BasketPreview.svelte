<!-- @component The members that a basket's first files and rows show, with their terms. -->
<script lang="ts">
  import type { Output } from '../../../src/contract/operations';
  import { counted } from '../../../src/presentation/format';
  import { termColumns } from '../../../src/presentation/member-columns';
  import MemberTable from './MemberTable.svelte';
  import Report from './Report.svelte';

  let { basket, onshow }: { basket: NonNullable<Output<'previewImport'>['basket']>; onshow: (symbol: string) => void } =
    $props();
</script>

<section class="stack">
  <h3>
    {counted(basket.members.length, 'member')}
    <span class="muted">in the first files and rows · {basket.shown} is shown below</span>
  </h3>
  <div class="members">
    <MemberTable
      members={basket.members}
      columns={termColumns(basket.members)}
      selected={basket.shown}
      flagOf={({ isListed }) => !isListed && 'Not in the table'}
      onselect={onshow}
    />
  </div>
  {#if basket.notes.length > 0}<Report notes={basket.notes} warnings={basket.warnings} />{/if}
</section>

<style>
  section {
    gap: 8px;
  }
  h3 span {
    font-weight: 400;
  }
  .members {
    max-height: 200px;
    overflow: auto;
  }
</style>
