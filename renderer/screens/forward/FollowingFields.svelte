<!-- @component What can be set when a forward test begins, and changed later. -->
<script lang="ts">
  interface Props {
    form: { refitEvery: string; webhook: string };
    /** A rule does not. */
    learns: boolean;
    hasWebhook?: boolean;
  }
  let { form = $bindable(), learns, hasWebhook = false }: Props = $props();
</script>

{#if learns}
  <label>
    Refit every
    <input bind:value={form.refitEvery} placeholder="never; or a period such as 30d" spellcheck="false" />
    <span class="muted small">It is trained again on all bars to date, and the record goes on.</span>
  </label>
{/if}
<label>
  Webhook
  <input
    type="password"
    autocomplete="off"
    bind:value={form.webhook}
    placeholder={hasWebhook ? 'One is set. Enter another to replace it' : 'none; or an address such as https://…'}
  />
  <span class="muted small">
    Each event is sent there as JSON. The address is never shown again, logged or exported.
  </span>
</label>

<style>
  label {
    display: grid;
    gap: 3px;
  }
</style>
