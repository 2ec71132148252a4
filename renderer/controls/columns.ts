import { formatInZone } from '../../src/presentation/times';
import { preferences } from '../state/preferences.svelte';

/** A table's column of when each row was made, on the user's clock. @param from the least width of a table that shows it */
export const timeColumn = <Row>(label: string, timeOf: (row: Row) => string | undefined, from: number) => ({
  ...{ key: 'time', label, width: 116, from },
  sortKey(row: Row): number | null {
    const time = timeOf(row);
    return time ? Date.parse(time) : null;
  },
  text(row: Row): string | undefined {
    const time = timeOf(row);
    return time && formatInZone(time, preferences.zone);
  },
});
