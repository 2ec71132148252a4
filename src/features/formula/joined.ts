// of("eth", x) is worked out on the other dataset when the bars are loaded, and arrives as an extra column.
// So whatever slices, steps, alters or audits columns does the same for it.
import { UserError } from '../../contract/errors';
import { type Joined, joinedName } from '../../contract/joins';
import { field, type Indicator } from '../indicator';

export function joinedColumn(joined: Joined): Indicator {
  const name = joinedName(joined);
  const read = field(name, ({ bars }) => {
    const values = bars.columns.get(name);
    if (!values) throw new UserError('joined-not-loaded', { name: joined.dataset });
    return values;
  });
  return { ...read, columns: [name] };
}
