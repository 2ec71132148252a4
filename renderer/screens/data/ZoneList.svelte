<!-- @component The zones that a field offers, by `list={id}`. -->
<script lang="ts">
  const ZONES = ['UTC', ...Intl.supportedValuesOf('timeZone')];

  let { id }: { id: string } = $props();
</script>

<datalist {id}>
  {#each ZONES as zone (zone)}<option value={zone}></option>{/each}
</datalist>
