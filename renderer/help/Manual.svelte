<!-- @component The manual: its pages or what a search has found, beside one page. -->
<script lang="ts">
  import ArrowLeft from '@lucide/svelte/icons/arrow-left';
  import { untrack } from 'svelte';
  import Dialog from '../controls/Dialog.svelte';
  import { findSections, pageOf, PAGES, sectionsOf } from './manual';
  import Markdown from './Markdown.svelte';

  /** `first` is a page's file, with a heading's anchor if it is to open there. */
  let { first, onclose }: { first: string; onclose: () => void } = $props();

  /** Each but the last knows how far it was scrolled. */
  let visits = $state.raw<{ address: string; top?: number }[]>([{ address: untrack(() => first) }]);
  let search = $state('');
  let article = $state<HTMLElement>();

  const visit = $derived(visits[visits.length - 1]);
  const page = $derived(pageOf(visit.address));
  const found = $derived(search.trim() ? findSections(search) : null);

  function follow(address: string): void {
    visits = [...visits.slice(0, -1), { ...visit, top: article?.scrollTop }, { address }];
    article?.focus();
  }

  $effect(() => {
    const section = document.getElementById(visit.address);
    article?.scrollTo({ top: visit.top ?? section?.offsetTop ?? 0 });
  });
</script>

<Dialog title="Manual" width={1160} isTall {onclose}>
  <div class="manual">
    <div class="stack side">
      <div class="row">
        <input type="search" aria-label="Search the manual" placeholder="Search the manual" bind:value={search} />
        <button
          class="button"
          aria-label="Back"
          title={visits.length > 1 ? 'Back' : 'This is the first page that you opened'}
          disabled={visits.length === 1}
          onclick={() => (visits = visits.slice(0, -1))}
        >
          <ArrowLeft size={14} />
        </button>
      </div>
      <nav aria-label={found ? 'Sections found' : 'Pages'}>
        {#if found}
          {#each found as { address, title, page } (address)}
            <button aria-current={address === visit.address} onclick={() => follow(address)}>
              {title} <span class="muted small">{title === page ? '' : page}</span>
            </button>
          {:else}
            <p class="muted" role="status">No section has all of these words.</p>
          {/each}
        {:else}
          {#each PAGES as { file, title } (file)}
            <button
              aria-current={file === page}
              {@attach (button) => void (file === page && button.scrollIntoView({ block: 'nearest' }))}
              onclick={() => follow(file)}
            >
              {title}
            </button>
          {/each}
        {/if}
      </nav>
    </div>
    <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
    <article aria-label="Page" tabindex="0" bind:this={article}>
      {#each sectionsOf(page) as { address, tokens } (address)}
        <section id={address}><Markdown {tokens} {page} onfollow={follow} /></section>
      {/each}
    </article>
  </div>
</Dialog>

<style>
  .manual {
    display: grid;
    flex: 1;
    grid-template: minmax(0, 1fr) / 220px minmax(0, 1fr);
    gap: 20px;
    min-height: 0;
  }
  nav {
    overflow: auto;
  }
  nav button {
    display: grid;
    width: 100%;
    padding: 4px 9px;
    border-radius: 4px;
  }
  nav button:is(:hover, [aria-current='true']) {
    background: var(--hover);
  }
  article {
    position: relative;
    padding-right: 12px;
    overflow: auto;
    outline: none;
    font-size: 14px;
    line-height: 1.55;
    overflow-wrap: break-word;
  }
  article :global {
    section {
      display: flow-root;
    }
    :is(p, ul, ol, table, pre, blockquote) {
      margin: 0 0 12px;
    }
    h2 {
      margin-bottom: 12px;
      font-size: 22px;
    }
    :is(h3, h4, h5) {
      margin: 12px 0 8px;
      font-size: 14px;
    }
    h3 {
      font-size: 17px;
    }
    :is(ul, ol) {
      padding-left: 24px;
    }
    table {
      font-size: 13px;
    }
    :is(th, td) {
      padding: 5px 12px 5px 0;
      vertical-align: top;
      white-space: normal;
    }
    :is(pre, code) {
      padding: 1px 4px;
      border-radius: 4px;
      background: var(--hover);
    }
    pre {
      padding: 10px 12px;
      white-space: pre-wrap;
    }
    a {
      text-decoration: underline;
    }
    /* The pictures have the window's shape. Holding their room keeps a heading in place while they load. */
    img {
      width: 100%;
      aspect-ratio: 1440 / 872;
      border: 1px solid var(--line);
      border-radius: var(--radius);
      object-fit: contain;
    }
  }
</style>
