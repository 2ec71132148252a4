// rank(x) and mean(x) are worked out over a whole basket, and reach each member as an extra column: see ../cross-sections.ts.
import { UserError } from '../../contract/errors';
import { field, type Indicator } from '../indicator';

export function acrossMembers(name: 'rank' | 'mean', inner: Indicator): Indicator {
  const column = `${name}("members", ${inner.key})`;
  const read = field(column, ({ bars }) => {
    const values = bars.columns.get(column);
    if (!values) throw new UserError('formula-needs-basket', { name });
    return values;
  });
  return { ...read, columns: inner.columns, across: { name, inner, column } };
}
