// What may follow the cursor in a formula. The engine lists the terms; this only matches text.
import type { FormulaTerm } from '../../src/contract/formulas';

const MOST_CHOICES = 50;
/** Which kinds come first among equal matches. */
const ORDER: FormulaTerm['kind'][] = ['bar', 'column', 'function', 'feature', 'dataset'];
const QUOTED = /"(?:\\.|[^"\\])*"/g;

export interface Choice {
  term: FormulaTerm;
  /** The formula with it put in, and where the cursor then is. */
  text: string;
  cursor: number;
}

/** A function is written as far as its first argument. */
function opening({ kind, usage }: FormulaTerm): string {
  return kind === 'function' ? (/^\w+\([")]?/.exec(usage)?.[0] ?? usage) : usage;
}

function matching(terms: FormulaTerm[], typed: string): FormulaTerm[] {
  const wanted = typed.toLowerCase();
  const rankOf = ({ name, help }: FormulaTerm): number => {
    const own = name.toLowerCase();
    const inHelp = wanted.length > 2 && ` ${help.toLowerCase()}`.includes(` ${wanted}`);
    return [own === wanted, own.startsWith(wanted), wanted.length > 1 && own.includes(wanted), inHelp].indexOf(true);
  };
  return terms
    .filter((term) => rankOf(term) >= 0)
    .sort((a, b) => rankOf(a) - rankOf(b) || ORDER.indexOf(a.kind) - ORDER.indexOf(b.kind))
    .slice(0, MOST_CHOICES);
}

/** @param isAsked offers everything where no word has been begun */
export function choicesAt(formula: string, cursor: number, terms: FormulaTerm[], isAsked = false): Choice[] {
  const [before, after] = [formula.slice(0, cursor), formula.slice(cursor)];
  const choice = (term: FormulaTerm, typed: string, written: string, rest: string): Choice => {
    const head = before.slice(0, cursor - typed.length) + written;
    return { term, text: head + rest, cursor: head.length };
  };

  if (before.replace(QUOTED, '').includes('"')) {
    const [, form, typed] = /\b(of|column)\(\s*"([^"]*)$/.exec(before) ?? [];
    if (!form) return [];
    const named = terms.filter(({ kind }) => kind === (form === 'of' ? 'dataset' : 'column'));
    const isClosed = /^[^"(),]*"/.test(after);
    const [ending, rest] = isClosed ? ['"', after.replace(/^[^"]*"/, '')] : [form === 'of' ? '", ' : '")', after];
    return matching(named, typed).map((term) => choice(term, typed, term.name + ending, rest));
  }

  const [typed] = /[\p{L}\p{N}_.]*$/u.exec(before) as string[];
  if (typed === '' ? !isAsked : /^[\d.]/.test(typed)) return [];
  const rest = after.replace(/^[\p{L}\p{N}_.]*/u, '');
  const names = terms.filter(({ kind }) => kind !== 'dataset');
  return matching(names, typed).map((term) =>
    choice(term, typed, term.kind === 'function' && rest.startsWith('(') ? term.name : opening(term), rest),
  );
}

/** The name before each bracket that is not yet closed, outermost first. */
function openBrackets(formula: string): string[] {
  const open: string[] = [];
  for (const [mark, name] of formula.replace(QUOTED, '').matchAll(/(\w*)\(|\)/g)) {
    if (mark === ')') open.pop();
    else open.push(name);
  }
  return open;
}

export const goesOn = (formula: string): boolean => openBrackets(formula).length > 0 || /[-+*/<>=?:]\s*$/.test(formula);

/** The function whose brackets the cursor is in. */
export function callAt(formula: string, cursor: number, terms: FormulaTerm[]): FormulaTerm | undefined {
  const name = openBrackets(formula.slice(0, cursor)).findLast(Boolean);
  return terms.find((term) => term.kind === 'function' && term.name === name);
}
