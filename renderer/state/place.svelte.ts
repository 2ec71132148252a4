import type { ScreenName } from '../../src/contract/bridge';
import { type Listing, newListing } from './listing';

export type { ScreenName };

interface Place {
  screen: ScreenName;
  /** The dataset that the forms of the Train and Studies screens are for. */
  dataset: string | null;
  /** The dataset that is selected on the Data screen. */
  described: string | null;
  /** The model that is selected on the Models screen. */
  listed: string | null;
  /** The models that are ticked there. */
  ticked: string[];
  /** The run that the Train screen shows, by its job or its name. */
  run: number | string | null;
  /** The study that the Studies screen shows; with none, it shows the form. */
  study: string | null;
  /** The test that the Forward screen shows; with null, it shows the form. At first it is the newest. */
  followed?: string | null;
  lists: Record<'forward' | 'datasets' | 'models' | 'runs' | 'studies', Listing>;
}

const KEY = 'place';

/** Where the user is. It outlasts a reload of the page. */
export const place: Place = $state({
  screen: 'Start',
  dataset: null,
  described: null,
  listed: null,
  ticked: [],
  run: null,
  study: null,
  lists: {
    forward: newListing(),
    datasets: newListing(),
    models: newListing(),
    runs: newListing(),
    studies: newListing(),
  },
  ...JSON.parse(sessionStorage.getItem(KEY) ?? '{}'),
});

$effect.root(() => {
  $effect(() => sessionStorage.setItem(KEY, JSON.stringify(place)));
});

const LIST_OF = {
  described: 'datasets',
  listed: 'models',
  run: 'runs',
  study: 'studies',
  followed: 'forward',
} as const;

/** Follows a link. A search or ticks that were left on that screen must not hide what it leads to. */
export function go(screen: ScreenName, subject: Partial<Omit<Place, 'screen' | 'lists' | 'ticked'>> = {}): void {
  Object.assign(place, subject, { screen });
  for (const [key, list] of Object.entries(LIST_OF)) {
    if (subject[key as keyof typeof LIST_OF]) place.lists[list].search = '';
  }
  if (subject.listed) place.ticked = [];
}
