// How often the verdict is "edge": for records with no skill, and for weak true edges.
import { NO_SKILL, shareCalledEdge } from '../support/skill';

export async function run() {
  const row = (name, kind, records) => [name, `${records}`, `${(100 * shareCalledEdge(kind, records)).toFixed(1)}%`];
  const weak = [1, 2, 3].flatMap((edge) =>
    [1, 4].map((years) => row(`A true Sharpe of ${edge}, over ${years} y`, { edge, days: 365 * years }, 300)),
  );
  return [
    ['Records', 'Tried', 'Called an edge'],
    ...Object.entries(NO_SKILL).map(([name, kind]) => row(name, kind, 2000)),
    ...weak,
  ];
}
