import { untrack } from 'svelte';
import type { Output } from '../../../src/contract/operations';
import { query } from '../../state/calls';
import { Remote } from '../../state/remote.svelte';
import type { Session } from './session.svelte';

/** Asks about the selected bar: one at a time, and only for the latest, so that a held arrow key builds no queue. */
export function atSelectedBar<Name extends 'explainBar' | 'listHoldings'>(session: () => Session, name: Name) {
  const answer = new Remote<Output<Name> | null>();
  const bar = $derived(session().selection?.bar);
  let asking: Promise<unknown> = Promise.resolve();

  function load(): void {
    const request = { ...session().followUp, bar: bar ?? 0 };
    const ask = async () =>
      request.bar === session().selection?.bar ? query<'explainBar' | 'listHoldings'>(name, request) : null;
    void answer.load(() => (asking = asking.then(ask, ask)) as Promise<Output<Name> | null>);
  }
  $effect(() => {
    void [bar, session().followUp];
    untrack(load);
  });
  return { answer, load };
}
