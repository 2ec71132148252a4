<!-- @component Asks for the one setting without which prices that reach zero cannot be traded. -->
<script lang="ts">
  import { message } from '../../../src/contract/messages';
  import { say } from '../../../src/presentation/messages';
  import Empty from '../../controls/Empty.svelte';
  import { shown } from '../../state/backtest.svelte';
  import { isValid, valueOf } from '../../state/draft.svelte';

  let entry = $state('1');

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    shown.settings.quantity = valueOf('quantity', entry);
  }
</script>

<Empty title="How many units is a full position?" detail={say(message('quantity-needed'), 'window')}>
  <form class="row" onsubmit={submit}>
    <label class="row">
      Quantity <input class="figure" aria-invalid={!isValid('quantity', entry)} bind:value={entry} />
    </label>
    <button class="button primary" disabled={entry.trim() === '' || !isValid('quantity', entry)}>Backtest</button>
  </form>
</Empty>
