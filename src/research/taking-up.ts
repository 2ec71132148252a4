// Whoever goes on with one of the rivals that they were shown has chosen it from all of them, so all become trials.
import type { Footprint } from '../contract/footprint';
import { formulaOfFeature } from '../features/catalogue';
import { compileFormula } from '../features/formula/compile';
import type { Market } from '../market/bars';
import type { Rows } from '../market/ranges';
import { isPresetItem } from '../simulation/signals';
import { type ShownRival, shownRivals } from '../workspace/rival-log';
import { logTrial, overlap, sameInstrument, type Trial } from '../workspace/trials';
import { likeness } from './same-signals';

/** The correlation at which positions are a rival's, though resized, delayed, inverted or cut to one side. */
const ALIKE = 0.9;

export interface Choice {
  where: Footprint;
  recipe: string[];
  /** Of a rule or a file. A model's are left out: it may learn what a rival knows without anyone choosing so. */
  positions?: { key: string; market: Market; values: ArrayLike<number>; rows: Rows };
}

const compact = (formula: string): string => formula.replace(/\s/g, '');

function isMadeFrom({ name, beside }: ShownRival, item: string): boolean {
  if (beside.includes(item)) return false;
  const [rival, own] = [compact(name), compact(item)];
  // A bare name, such as close, is a part of too many formulas.
  return own === rival || (rival.includes('(') && own.includes('(') && (rival.includes(own) || own.includes(rival)));
}

const columnsOf = (recipe: string[]): string[] =>
  recipe.flatMap((item) => (isPresetItem(item) ? [] : compileFormula(formulaOfFeature(item)).columns));

/** Whoever tries fifty columns as rivals, and then reads the best in any way, has chosen it from the fifty. */
function readsItsColumn({ name, beside }: ShownRival, recipe: string[]): boolean {
  const shared = columnsOf([name]).filter((column) => columnsOf(recipe).includes(column));
  return shared.some((column) => !columnsOf(beside).includes(column));
}

function isTakenUp(rival: ShownRival, { where, recipe, positions }: Choice): boolean {
  const isInRecipe = recipe.some((item) => isMadeFrom(rival, item)) || readsItsColumn(rival, recipe);
  if (isInRecipe && sameInstrument(rival.where, where)) return true;
  if (!positions) return false;
  const { key, market, values, rows } = positions;
  return key === rival.key || likeness(rival, market.bars.time, values, rows).edited >= ALIKE;
}

/** The trials that this choice brings with it: none, unless it is a rival that was shown on these dates. */
export async function trialsTakenUp(workspace: string, choice: Choice): Promise<Trial[]> {
  const shown: ShownRival[] = [];
  for await (const rival of shownRivals(workspace)) if (overlap(rival.where, choice.where)) shown.push(rival);
  const taken = shown.filter((rival) => isTakenUp(rival, choice));
  if (taken.length === 0) return [];

  // A study of a rival's preset is that rival over again, and is logged under keys of its own.
  const others = shown.filter((rival) => !(taken.includes(rival) && isPresetItem(rival.name)));
  // A rule that was chosen on earlier bars has been tried there with its whole list.
  const lists = taken.flatMap(({ chosenFrom }) =>
    chosenFrom ? chosenFrom.others.map((formula) => ({ where: chosenFrom.where, keys: [`rule:${formula}`] })) : [],
  );
  return [...others.map(({ where, key }) => ({ where, keys: [key] })), ...lists];
}

export async function noteTakingUp(workspace: string, choice: Choice): Promise<void> {
  for (const { where, keys } of await trialsTakenUp(workspace, choice)) await logTrial(workspace, where, keys);
}
