// of("eth", x) is worked out on the other dataset when the bars are loaded, and arrives as an extra column.
// So whatever slices, steps, alters or audits columns does the same for it.
import { UserError } from '../../contract/errors';
import { field, type Indicator } from '../indicator';

export interface Joined {
  /** As the formula names it. */
  dataset: string;
  formula: string;
}

/** An imported column cannot begin with a space, so none is taken for a joined one. */
export const joinedName = ({ dataset, formula }: Joined): string => ` of(${JSON.stringify(dataset)}, ${formula})`;

/** Undefined for a column of the dataset's own. */
export function joinedIn(column: string): Joined | undefined {
  const [, dataset, formula] = /^ of\(("(?:\\.|[^"\\])*"), (.*)\)$/s.exec(column) ?? [];
  return dataset === undefined ? undefined : { dataset: JSON.parse(dataset), formula };
}

export function joinedColumn(joined: Joined): Indicator {
  const name = joinedName(joined);
  const read = field(name, ({ bars }) => {
    const values = bars.columns.get(name);
    if (!values) throw new UserError('joined-not-loaded', { name: joined.dataset });
    return values;
  });
  return { ...read, columns: [name] };
}
