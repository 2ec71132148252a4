// What the engine says of formulas while they are typed.
import { untrack } from 'svelte';
import type { FormulaTerm } from '../../src/contract/formulas';
import type { Output, Request } from '../../src/contract/operations';
import { query } from './calls';
import { Remote } from './remote.svelte';

const TYPING_PAUSE_MS = 200;

/** The names that a formula on a dataset may use. Call it while a component is set up. */
export function formulaTerms(dataset: () => string | undefined): { readonly current: FormulaTerm[] } {
  const terms = new Remote<FormulaTerm[]>();
  const name = $derived(dataset());
  $effect(() => {
    const request = { dataset: name };
    untrack(() => terms.load(() => query('listFormulaTerms', request)));
  });
  return {
    get current() {
      return terms.value ?? [];
    },
  };
}

export type FormulaCheck = Output<'checkFormula'> & { formula: string };

/** The check of a formula as it stands; null while it is empty or being typed. Call it while a component is set up. */
export function formulaCheck(request: () => Request<'checkFormula'>): { readonly current: FormulaCheck | null } {
  const check = new Remote<FormulaCheck & { asked: string }>();
  const asked = $derived(JSON.stringify(request()));
  $effect(() => {
    const [wanted, text] = [JSON.parse(asked), asked];
    if (wanted.formula.trim() === '') return;
    const load = () => check.load(async () => ({ ...(await query('checkFormula', wanted)), ...wanted, asked: text }));
    const timer = setTimeout(load, TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  });
  return {
    get current() {
      return check.value?.asked === asked ? check.value : null;
    },
  };
}
