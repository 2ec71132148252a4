<!-- @component A study's verdict and its evidence, as far as it has got. -->
<script lang="ts">
  import type { Study } from '../../../src/contract/studies';
  import { describeDesign, panelsOf } from '../../../src/presentation/study-panels';
  import { formatRange } from '../../../src/presentation/times';
  import InputImportance from '../../controls/InputImportance.svelte';
  import Notice from '../../controls/Notice.svelte';
  import CostsAndSizing from '../../controls/CostsAndSizing.svelte';
  import VerdictTests from '../../controls/VerdictTests.svelte';
  import NextSteps from './NextSteps.svelte';
  import ReportPanel from './ReportPanel.svelte';
  import Rivals from './Rivals.svelte';
  import { studies, VERDICT_TONES } from '../../state/studies.svelte';

  let { study }: { study: Study } = $props();
  const { verdict, heading, summary, changed, next, tests, evidence, warnings, accounting } = $derived(study);
  /** Its job ends by working out the slow panels. To ask for them sooner would do that twice. */
  const isSettled = $derived(study.finished && !studies.isRunning(study.name));
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex -->
<section class="report" aria-label="Report" tabindex="0">
  <div class="panels">
    {#each warnings as warning (warning)}<div class="wide"><Notice tone="warning">{warning}</Notice></div>{/each}
    {#if verdict && summary && next && tests && evidence}
      <section class="card wide verdict" aria-label="Verdict" style:--tone="var(--{VERDICT_TONES[verdict]})">
        <div class="row">
          <h3>{heading}</h3>
          <span class="muted small push">Out of sample, {formatRange(evidence.range)}</span>
        </div>
        <VerdictTests judgement={{ summary, changed, tests, next }} />
      </section>
      <Rivals {study} />
      {#if isSettled && verdict !== 'edge' && !accounting.portfolio}<div class="wide"><NextSteps {study} /></div>{/if}
    {/if}
    <div class="wide">
      <p class="muted small">{describeDesign(study)}.</p>
      <CostsAndSizing {accounting} />
    </div>
    {#each panelsOf(study) as panel (panel.title)}<ReportPanel {panel} />{/each}
    {#if isSettled}
      <div class="wide"><InputImportance of="study" name={study.name} version={study.createdAt} card /></div>
    {/if}
  </div>
</section>

<style>
  .report {
    flex: 1;
    overflow: auto;
    container-type: inline-size;
  }
  .panels {
    display: grid;
    grid-template-columns: repeat(2, minmax(0, 1fr));
    gap: 12px;
    max-width: 1280px;
    margin: auto;
    padding: 16px;
  }
  @container (width < 760px) {
    .panels {
      grid-template-columns: minmax(0, 1fr);
    }
  }
  .wide {
    grid-column: 1 / -1;
  }
  .verdict {
    padding: 12px 16px 8px;
    border-color: color-mix(in srgb, var(--tone) 45%, transparent);
  }
  h3 {
    color: var(--tone);
    font-size: 22px;
  }
</style>
