<!-- @component The forward tests that are going: what each holds now, and whether it needs the user. -->
<script lang="ts">
  import { onMount } from 'svelte';
  import { signed } from '../../../src/presentation/format';
  import { describeBarAge, describeNow } from '../../../src/presentation/forward';
  import { toneOf } from '../../../src/presentation/metrics';
  import ForwardState from '../../controls/ForwardState.svelte';
  import Name from '../../controls/Name.svelte';
  import SimulatedBadge from '../../controls/SimulatedBadge.svelte';
  import { forward } from '../../state/forward.svelte';
  import { go } from '../../state/place.svelte';

  const MOST_SHOWN = 4;

  onMount(() => forward.follow());
  const going = $derived(
    forward.tests
      .filter(({ stoppedAt }) => !stoppedAt)
      .sort((a, b) => Math.sign(b.alerts.length) - Math.sign(a.alerts.length)),
  );
</script>

{#if going.length > 0}
  <section aria-label="Forward tests">
    <h2 class="row">
      Forward tests
      {#if going.length > MOST_SHOWN}
        <button class="link small" onclick={() => go('Forward', { followed: going[0].name })}>
          All {going.length}
        </button>
      {/if}
    </h2>
    <table>
      <thead>
        <tr>
          <th>Name</th>
          <th class="position">Position</th>
          <th class="age">Last bar closed</th>
          <th class="figure profit">Profit on time</th>
        </tr>
      </thead>
      <tbody>
        {#each going.slice(0, MOST_SHOWN) as test (test.name)}
          <tr>
            <th scope="row">
              <span class="row">
                <button
                  class="link truncate"
                  aria-label={test.name}
                  onclick={() => go('Forward', { followed: test.name })}
                >
                  <Name name={test.name} />
                </button>
                <ForwardState {test} />
                <SimulatedBadge of={test.dataset} />
              </span>
            </th>
            <td class="small truncate" title={describeNow(test)}>{describeNow(test)}</td>
            <td class="muted small">{describeBarAge(test)}</td>
            <td class={['figure', toneOf(test.onTimeProfit)]}>{signed(test.onTimeProfit)} {test.currency}</td>
          </tr>
        {/each}
      </tbody>
    </table>
  </section>
{/if}

<style>
  h2 {
    font-size: 14px;
  }
  table {
    table-layout: fixed;
  }
  th,
  td {
    padding: 5px 12px 5px 0;
  }
  .position {
    width: 26%;
  }
  .age {
    width: 116px;
  }
  .profit {
    width: 140px;
  }
</style>
