<!-- @component Asks, and moves models to the trash. Where there is none, it asks again before deleting for good. -->
<script lang="ts">
  import Confirm from '../../controls/Confirm.svelte';
  import { desktop, query } from '../../state/calls';
  import { act } from './actions.svelte';

  let { doomed = $bindable() }: { doomed: string[] } = $props();
  let refused = $state.raw<string[]>([]);

  const listed = (names: string[]): string => (names.length === 1 ? names[0] : `${names.length} models`);

  async function trash(names: string[]): Promise<string | null> {
    for (const [index, model] of names.entries()) {
      if (await desktop('trashModel', { model })) continue;
      refused = names.slice(index);
      return null;
    }
    return `Moved ${listed(names)} to the trash.`;
  }

  async function destroy(names: string[]): Promise<string> {
    for (const model of names) await query('deleteModel', { model });
    return `Deleted ${listed(names)}.`;
  }

  function answer(confirmed: boolean, names: string[], remove: typeof trash): void {
    [doomed, refused] = [[], []];
    if (confirmed) void act(() => remove(names));
  }
</script>

{#if refused.length > 0}
  <Confirm
    title="There is no trash for {listed(refused)}"
    detail="This system, or the workspace's drive, has no trash that Holdout can use. Deleting for good cannot be undone."
    action="Delete for good"
    onanswer={(confirmed) => answer(confirmed, refused, destroy)}
  />
{:else if doomed.length > 0}
  <Confirm
    title="Move {listed(doomed)} to the trash?"
    detail="A model's unfinished run goes with it. You can restore both from the system's trash."
    action="Move to the trash"
    onanswer={(confirmed) => answer(confirmed, doomed, trash)}
  />
{/if}
