<!-- @component Asks before something that cannot be undone. It is open for as long as it is shown. -->
<script lang="ts">
  import { AlertDialog } from 'bits-ui';

  interface Props {
    title: string;
    detail: string;
    action: string;
    look?: 'danger' | 'primary';
    onanswer: (confirmed: boolean) => void;
  }
  let { title, detail, action, look = 'danger', onanswer }: Props = $props();
</script>

<AlertDialog.Root open onOpenChange={() => onanswer(false)}>
  <AlertDialog.Portal>
    <AlertDialog.Overlay class="backdrop" />
    <AlertDialog.Content class="floating stack question" preventScroll={false}>
      <AlertDialog.Title><strong>{title}</strong></AlertDialog.Title>
      <AlertDialog.Description class="muted">{detail}</AlertDialog.Description>
      <div class="row push">
        <AlertDialog.Cancel class="button">Cancel</AlertDialog.Cancel>
        <AlertDialog.Action class="button {look}" onclick={() => onanswer(true)}>{action}</AlertDialog.Action>
      </div>
    </AlertDialog.Content>
  </AlertDialog.Portal>
</AlertDialog.Root>

<style>
  :global(.question) {
    position: fixed;
    top: 30%;
    left: calc(50% - 210px);
    width: 420px;
    padding: 20px;
    overflow-wrap: anywhere;
  }
</style>
