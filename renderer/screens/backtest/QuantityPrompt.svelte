<!-- @component Asks for the one setting without which prices that reach zero cannot be traded. -->
<script lang="ts">
  import { message } from '../../../src/contract/messages';
  import { number } from '../../../src/contract/setting-fields';
  import { say } from '../../../src/presentation/messages';
  import Empty from '../../controls/Empty.svelte';
  import Entry from '../../controls/Entry.svelte';
  import { shown } from '../../state/backtest.svelte';
  import { readField } from '../../state/entries';

  let entry = $state('1');
  const read = (text: string): number => readField(number(1e-9, 1e15), text);

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    shown.settings.quantity = read(entry);
  }
</script>

<Empty title="How many units is a full position?" detail={say(message('quantity-needed'), 'window')}>
  <form class="row" onsubmit={submit}>
    <label class="row">
      Quantity <Entry class="figure" {read} bind:text={entry} />
    </label>
    <button class="button primary">Backtest</button>
  </form>
</Empty>
