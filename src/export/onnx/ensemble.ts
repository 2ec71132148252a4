// An ensemble as one ONNX step. It does what `Ensemble.step` does.
import { memberPrefix, type Port } from '../ports';
import { Graph } from './graph';
import { featuresPort, POSITION, TARGET } from './step';

/** A position that differs from the last target by less than this is that target, rounded on its way back. */
const ROUNDING = 1e-4;

function medianOf(graph: Graph, values: string, count: number): string {
  const kept = Math.floor(count / 2) + 1;
  const [largest] = graph.many('TopK', 2, [values, graph.constant('int64', [kept])], { axis: 1 });
  const middle = [Math.ceil(count / 2), kept].map((rank) => graph.columns(largest, rank - 1, rank));
  return graph.apply('Mean', middle);
}

/** @param steps each adds one member's step to a graph of its own */
export function addEnsemble(graph: Graph, features: number, steps: ((own: Graph) => void)[]): void {
  const count = steps.length;
  const raw = graph.input(featuresPort(features));
  const held = graph.input({ ...POSITION, type: 'float32' });
  const about = "Each member's last target, which it goes on from. Zeros at first.";
  const [before, setNext] = graph.state({ name: 'member_targets', type: 'float32', width: count, about });
  // Where the account has overruled the ensemble, it has overruled every member.
  const miss = graph.apply('Abs', [graph.apply('Sub', [held, medianOf(graph, before, count)])]);
  const isOverruled = graph.apply('Greater', [miss, graph.constant('float32', [ROUNDING])]);
  const holdings = graph.apply('Where', [isOverruled, held, before]);

  const members = steps.map((addStep, index) => {
    const own = new Graph();
    addStep(own);
    return graph.inline(own, memberPrefix(index), {
      features: raw,
      position: graph.columns(holdings, index, index + 1),
    });
  });
  const each = (name: string): string[] => members.flatMap((own) => own.get(name)?.value ?? []);
  for (const [name, { port }] of members[0]) {
    if (name === TARGET.name || each(name).length < count) continue;
    const mean: Port = {
      ...port,
      about: `${port.about} It is the members' mean, and the target does not follow from it.`,
    };
    graph.output(mean, graph.apply('Mean', each(name)));
  }
  const targets = graph.apply(
    'Concat',
    each(TARGET.name).map((own) => graph.cast(own, 'float32')),
    { axis: 1 },
  );
  setNext(targets);
  graph.output({ ...TARGET, type: 'float32' }, medianOf(graph, targets, count));
}
