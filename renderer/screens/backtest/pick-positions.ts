import { desktop } from '../../state/calls';

/** Undefined if the user chose none. */
export async function pickPositions(): Promise<string | undefined> {
  const kinds = [{ name: 'Positions', extensions: ['csv', 'txt', 'gz', 'parquet', 'xlsx'] }];
  return (await desktop('pickFiles', { title: 'Open positions', kinds })).at(0);
}
