export type ScreenName = 'Start' | 'Data' | 'Train' | 'Backtest' | 'Models';

interface Place {
  screen: ScreenName;
  /** The dataset that the Train screen's form is for. */
  dataset: string | null;
  /** The model that the Backtest screen shows. */
  model: string | null;
  /** The job that the Train screen shows. */
  run: number | null;
}

const KEY = 'place';

/** Where the user is. It outlasts a reload of the page. */
export const place: Place = $state({
  screen: 'Start',
  dataset: null,
  model: null,
  run: null,
  ...JSON.parse(sessionStorage.getItem(KEY) ?? '{}'),
});

export function go(screen: ScreenName, subject: Partial<Omit<Place, 'screen'>> = {}): void {
  Object.assign(place, subject, { screen });
  sessionStorage.setItem(KEY, JSON.stringify(place));
}
