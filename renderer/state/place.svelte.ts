import type { ScreenName } from '../../src/contract/bridge';

export type { ScreenName };

interface Place {
  screen: ScreenName;
  /** The dataset that the forms of the Train and Studies screens are for. */
  dataset: string | null;
  /** The dataset that the Data screen selects when it opens. */
  described: string | null;
  /** The model that the Backtest screen is to open. */
  model: string | null;
  /** The model that is selected on the Models screen. */
  listed: string | null;
  /** The run that the Train screen shows, by its job or its name. */
  run: number | string | null;
  /** The study that the Studies screen shows; with none, it shows the form. */
  study: string | null;
}

const KEY = 'place';

/** Where the user is. It outlasts a reload of the page. */
export const place: Place = $state({
  screen: 'Start',
  dataset: null,
  described: null,
  model: null,
  listed: null,
  run: null,
  study: null,
  ...JSON.parse(sessionStorage.getItem(KEY) ?? '{}'),
});

export function go(screen: ScreenName, subject: Partial<Omit<Place, 'screen'>> = {}): void {
  Object.assign(place, subject, { screen });
  sessionStorage.setItem(KEY, JSON.stringify(place));
}
