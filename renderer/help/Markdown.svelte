<!-- @component Markdown, drawn token by token and never as HTML. A link can only lead to another place in the manual. -->
<script lang="ts">
  import type { MarkedToken, Token, Tokens } from 'marked';
  import { addressOf, PICTURES } from './manual';

  let { tokens, page, onfollow }: { tokens: Token[]; page: string; onfollow: (address: string) => void } = $props();

  const WRAPPERS: Record<string, string> = {
    paragraph: 'p',
    strong: 'strong',
    em: 'em',
    del: 's',
    blockquote: 'blockquote',
  };

  function follow(event: MouseEvent, address: string): void {
    event.preventDefault();
    onfollow(address);
  }
</script>

{#snippet cells(row: Tokens.TableCell[])}
  <tr>
    {#each row as cell, at (at)}
      <svelte:element this={cell.header ? 'th' : 'td'} style:text-align={cell.align}>
        {@render all(cell.tokens)}
      </svelte:element>
    {/each}
  </tr>
{/snippet}

{#snippet link({ href, tokens }: Tokens.Link)}
  {const address = $derived(addressOf(href, page))}
  {#if address}<a class="link" href="#{address}" onclick={(event) => follow(event, address)}>
      {@render all(tokens)}
    </a>{:else}{@render all(tokens)}<span class="muted">{tokens[0]?.raw === href ? '' : ` (${href})`}</span>{/if}
{/snippet}

{#snippet one(token: MarkedToken)}
  {#if token.type === 'heading'}
    <!-- The screen behind has the first level. -->
    <svelte:element this={`h${Math.min(6, token.depth + 1)}`}>{@render all(token.tokens)}</svelte:element>
  {:else if token.type in WRAPPERS && 'tokens' in token}
    <svelte:element this={WRAPPERS[token.type]}>{@render all(token.tokens ?? [])}</svelte:element>
  {:else if token.type === 'list'}
    <svelte:element this={token.ordered ? 'ol' : 'ul'} start={token.start || undefined}>
      {#each token.items as item, at (at)}<li>{@render all(item.tokens)}</li>{/each}
    </svelte:element>
  {:else if token.type === 'table'}
    <table>
      <thead>{@render cells(token.header)}</thead>
      <tbody>
        {#each token.rows as row, at (at)}{@render cells(row)}{/each}
      </tbody>
    </table>
  {:else if token.type === 'code'}
    <pre class="formula">{token.text}</pre>
  {:else if token.type === 'codespan'}
    <code class="formula">{token.text}</code>
  {:else if token.type === 'link'}
    {@render link(token)}
  {:else if token.type === 'image' && PICTURES.has(token.href)}
    <img src={PICTURES.get(token.href)} alt={token.text} />
  {:else if token.type === 'br' || token.type === 'hr'}
    <svelte:element this={token.type} />
  {:else if token.type === 'text' && token.tokens}
    {@render all(token.tokens)}
  {:else if 'text' in token && !token.raw.startsWith('<!--')}
    {token.text}
  {/if}
{/snippet}

{#snippet all(list: Token[])}
  {#each list as token, at (at)}{@render one(token as MarkedToken)}{/each}
{/snippet}

{@render all(tokens)}
