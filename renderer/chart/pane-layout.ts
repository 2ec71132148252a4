// How the chart's height is shared. The first pane gets most of it, and a pane too low to read folds to its legend.
export const FOLDED_PIXELS = 21;
const LEAST_OPEN_PIXELS = 60;
/** The last of the other panes stays open for as long as it leaves the first this much. */
const LEAST_MAIN_PIXELS = 120;
/** The library draws no pane lower. */
const HIDDEN_PIXELS = 2;

export interface PaneWish {
  name: string;
  /** Of the height, where there is room for all. */
  share: number;
  /** Short of room, the lowest folds first. */
  priority: number;
  /** The pixels that it needs to be read, if more than usual. */
  least?: number;
}

export interface PaneChoices {
  isFolded: Record<string, boolean | undefined>;
  maximised: string | null;
}

/** A pane that is as low as this shows only its legend. */
export const looksFolded = (height: number): boolean => height < FOLDED_PIXELS + 12;

const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);

/** Each pane's height in pixels. The first keeps its share, unless the panes that stay open need more. */
export function paneHeights(panes: PaneWish[], height: number, { isFolded, maximised }: PaneChoices): number[] {
  const [main, ...others] = panes;
  if (panes.some(({ name }) => name === maximised))
    return panes.map(({ name }) => (name === maximised ? height - HIDDEN_PIXELS * others.length : HIDDEN_PIXELS));

  const open = new Set(others.filter(({ name }) => !isFolded[name]));
  const leastOf = (pane: PaneWish): number => (open.has(pane) ? (pane.least ?? LEAST_OPEN_PIXELS) : FOLDED_PIXELS);
  const spare = (): number => (1 - main.share) * height - sum(others.map(leastOf));
  for (const pane of others.toReversed().sort((a, b) => a.priority - b.priority)) {
    const isSpared = open.size === 1 && height - sum(others.map(leastOf)) >= LEAST_MAIN_PIXELS;
    if (spare() < 0 && !isSpared && isFolded[pane.name] === undefined) open.delete(pane);
  }

  const wanted = others.map((pane) => (open.has(pane) ? Math.max(0, pane.share * height - leastOf(pane)) : 0));
  const granted = Math.min(1, Math.max(0, spare()) / (sum(wanted) || 1));
  const heights = others.map((pane, index) => leastOf(pane) + granted * wanted[index]);
  return [Math.max(LEAST_OPEN_PIXELS, height - sum(heights)), ...heights];
}
