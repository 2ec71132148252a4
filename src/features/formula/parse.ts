// A formula's text to a tree. jsep reads the grammar; nothing here or later runs the text as code.
import jsep from 'jsep';
import { UserError } from '../../contract/errors';
import { FORMULA_LIMITS } from '../../contract/formulas';
import { type Message, message } from '../../contract/messages';

/** Characters `start` up to but not including `end`. */
export interface Span {
  start: number;
  end: number;
}

/** An operator is a call too. `head` is where the name or the operator stands. */
export type Call = Span & { kind: 'call'; name: string; head: Span; args: Expression[] };
export type Name = Span & { kind: 'name'; name: string; head: Span };
export type Expression = Call | Name | (Span & ({ kind: 'number'; value: number } | { kind: 'text'; value: string }));

export function mistakeIn(formula: string, { start, end }: Span, mistake: Message, nearest?: string): UserError {
  const shown = formula.slice(0, FORMULA_LIMITS.characters + 1);
  return new UserError('bad-formula', { formula: shown, position: start, length: end - start, mistake, nearest });
}

const COMPARISONS = ['==', '!=', '<', '<=', '>', '>='];
/** From the loosest to the tightest. */
const OPERATORS = [['or', '||', '|'], ['and', '&&', '&'], ['not'], COMPARISONS, ['+', '-'], ['*', '/']];
const SYNONYMS = new Map(Object.entries({ '||': 'or', '|': 'or', '&&': 'and', '&': 'and', '!': 'not' }));

jsep.removeAllBinaryOps();
for (const [level, signs] of OPERATORS.entries())
  signs.forEach((sign) => jsep.addBinaryOp(sign, level + 1, sign === 'not'));
jsep.removeUnaryOp('~');
jsep.removeAllLiterals();
jsep.addLiteral('true', 1);
jsep.addLiteral('false', 0);

/** `inner` leaves out any brackets around it. */
type Node = jsep.CoreExpression & { inner?: Span; outer?: Span };

/** jsep's signs bind tightest, and `not a > b` must not. So `not` is read as an operator with this on its left. */
const NOTHING = 'Nothing';

let [depth, isWrapped] = [0, false];

// jsep keeps no positions and has no limit on depth, so each token is read through this.
jsep.hooks.add('gobble-token', function (env) {
  if (isWrapped) return void (isWrapped = false);
  const start = this.index;
  if (/^not[ \t\r\n(]/.test(this.expr.slice(start, start + 4))) {
    env.node = { type: NOTHING, outer: { start, end: start } } as never;
    return;
  }
  if (++depth > FORMULA_LIMITS.nesting + 1) {
    const tooDeep = message('formula-too-deep', { most: FORMULA_LIMITS.nesting });
    throw mistakeIn(this.expr, { start, end: start + 1 }, tooDeep);
  }
  isWrapped = true;
  const node = this.gobbleToken() as Node | undefined;
  depth--;
  const outer = { start, end: this.expr.slice(0, this.index).trimEnd().length };
  if (node) env.node = Object.assign(node, { inner: node.inner ?? outer, outer });
  else if (this.index > start) throw mistakeIn(this.expr, outer, message('formula-unexpected', { found: '()' }));
});

/** The first quote, or else the last bracket, that is never closed. */
function unclosedAt(formula: string): number | undefined {
  const open: number[] = [];
  for (const { 0: mark, index } of formula.matchAll(/"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|["'()[\]]/gs)) {
    if (mark === '"' || mark === "'") return index;
    if (mark === '(' || mark === '[') open.push(index);
    else if (mark.length === 1) open.pop();
  }
  return open.pop();
}

function syntaxMistake(formula: string, index: number): UserError {
  if (index < formula.trimEnd().length) {
    const start = index > 0 && formula.startsWith('**', index - 1) ? index - 1 : index;
    const [found] = /^(?:\*\*|\w+|.)/su.exec(formula.slice(start)) as string[];
    return mistakeIn(formula, { start, end: start + found.length }, message('formula-unexpected', { found }));
  }
  const start = unclosedAt(formula);
  return start === undefined
    ? mistakeIn(formula, { start: formula.length, end: formula.length }, message('formula-unfinished'))
    : mistakeIn(formula, { start, end: start + 1 }, message('formula-unclosed', { mark: formula[start] }));
}

function read(formula: string): Node {
  [depth, isWrapped] = [0, false];
  try {
    return jsep(formula) as Node;
  } catch (error) {
    const { index } = error as { index?: number };
    throw index === undefined ? error : syntaxMistake(formula, index);
  }
}

function spanOf(node: Node): Span {
  if (node.outer) return node.outer;
  const [first, last] = node.type === 'BinaryExpression' ? [node.left, node.right] : [node.test, node.alternate];
  return { start: spanOf(first as Node).start, end: spanOf(last as Node).end };
}

/** Such as `fill.count.buy`. */
function dottedName(node: Node): string | undefined {
  if (node.type === 'Identifier') return node.name;
  if (node.type === 'ThisExpression') return 'this';
  const owner = node.type === 'MemberExpression' && !node.computed && !node.optional && dottedName(node.object as Node);
  return owner ? `${owner}.${dottedName(node.property as Node)}` : undefined;
}

export function parseFormula(formula: string): Expression {
  const { characters } = FORMULA_LIMITS;
  if (formula.length > characters) {
    const span = { start: characters, end: formula.length };
    throw mistakeIn(formula, span, message('formula-too-long', { most: characters }));
  }
  const unexpected = ({ start, end }: Span): UserError =>
    mistakeIn(formula, { start, end }, message('formula-unexpected', { found: formula.slice(start, end) }));
  const lacksOperator = (gap: Span): UserError => {
    // Other tools have these words, and jsep reads them as names.
    const word = /\b(?:AND|OR|NOT|And|Or|Not|if|IF|If)\b/.exec(
      formula.replace(/"[^"]*"|'[^']*'/g, (text) => ' '.repeat(text.length)),
    );
    return word
      ? unexpected({ start: word.index, end: word.index + word[0].length })
      : mistakeIn(formula, gap, message('formula-lacks-operator'));
  };
  const between = (first: Node, second: Node): Span => {
    const [start, end] = [spanOf(first).end, spanOf(second).start];
    const gap = formula.slice(start, end);
    return gap.trim()
      ? { start: end - gap.trimStart().length, end: start + gap.trimEnd().length }
      : { start: end, end };
  };

  function convert(node: Node): Expression {
    if (node.type === 'Compound' || node.type === 'SequenceExpression') {
      const [first, second] = (node.type === 'Compound' ? node.body : node.expressions) as Node[];
      if (!first) throw mistakeIn(formula, { start: 0, end: formula.length }, message('formula-empty'));
      const gap = between(first, second);
      throw gap.end > gap.start ? unexpected(gap) : lacksOperator(gap);
    }
    const span = spanOf(node);
    const call = (name: string, head: Span, args: unknown[]): Call => ({
      ...{ kind: 'call', name: SYNONYMS.get(name) ?? name, head, ...span },
      args: (args as Node[]).map(convert),
    });
    const name = dottedName(node);
    if (name) return { kind: 'name', name, head: node.inner ?? span, ...span };

    switch (node.type) {
      case 'Literal':
        if (typeof node.value === 'string') return { kind: 'text', value: node.value, ...span };
        if (!Number.isFinite(node.value)) break;
        return { kind: 'number', value: node.value as number, ...span };
      case 'UnaryExpression': {
        const signed = call(node.operator, span, [node.argument]);
        const [operand] = signed.args;
        if (node.operator === '+') return operand;
        const isNumber = node.operator === '-' && operand.kind === 'number';
        return isNumber ? { ...operand, value: -operand.value, ...span } : signed;
      }
      case 'BinaryExpression': {
        const [left, right] = [node.left, node.right] as Node[];
        const head = between(left, right);
        if (node.operator === 'not') {
          if ((left.type as string) !== NOTHING) throw unexpected(head);
          return call('not', head, [right]);
        }
        const compares = (one: Node) => one.type === 'BinaryExpression' && COMPARISONS.includes(one.operator);
        if (compares(node) && compares(left) && !left.outer) throw mistakeIn(formula, head, message('formula-chained'));
        return call(node.operator, head, [left, right]);
      }
      case 'ConditionalExpression':
        return call('?', span, [node.test, node.consequent, node.alternate]);
      case 'MemberExpression':
        if (!node.computed || node.optional) break;
        (node.object as Node).outer ??= {
          start: (node.inner ?? span).start,
          end: formula.lastIndexOf('[', spanOf(node.property as Node).start - 1),
        };
        return call('lag', span, [node.object, node.property]);
      case 'CallExpression': {
        const [callee, args] = [node.callee as Node, node.arguments as Node[]];
        // jsep lets a call go without its commas.
        const gap = args
          .map((arg, i) => i > 0 && between(args[i - 1], arg))
          .find((gap) => gap && gap.end === gap.start);
        if (gap) throw lacksOperator(gap);
        if (callee.type !== 'Identifier' || node.optional) break;
        const { start } = node.inner ?? span;
        return call(callee.name, { start, end: start + callee.name.length }, args);
      }
    }
    throw unexpected(span);
  }
  return convert(read(formula));
}
