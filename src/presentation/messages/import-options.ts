import type { FrontEnd } from '../../contract/messages';

/** Each flag of `import`, and the control that does the same on the window's import form. */
const CONTROLS = {
  '--zone': '“Time zone”',
  '--interval': '“Interval”',
  '--stamp': '“Times mark”',
  '--stamp close': '“Times mark” set to the close',
  '--stamp open': '“Times mark” set to the open',
  '--date-order': '“Date order”',
  '--decimal': '“Decimal mark”',
  '--encoding': '“Encoding”',
  '--only': '“Only rows with”',
  '--night friday': '“Monday’s night” set to Friday',
  '--night calendar': '“Monday’s night” set to As dated',
  '--night sunday': '“Monday’s night” set to Sunday',
  '--symbol': '“Symbol”',
  '--basket': '“Basket” ticked',
  '--series': '“Values, not prices”',
  '--same-instrument': '“Same instrument” ticked',
};

/** A flag as the library takes it: `--date-order dmy` is `dateOrder: 'dmy'`. */
function asOption(flag: string): string {
  const [, name, value] = /^--(\S+) ?(.*)$/.exec(flag) ?? [];
  const key = name.replace(/-(.)/g, (_, letter: string) => letter.toUpperCase());
  if (!value) return ['basket', 'series'].includes(key) ? `${key}: true` : `the option ${key}`;
  if (['column', 'cost', 'dividend', 'split', 'confirm'].includes(key)) return `${key}: ['${value}']`;
  return `${key}: ${value === 'no' ? 'false' : `'${value}'`}`;
}

/** A flag of `datasets edit`, as `loadBars` takes it. */
export const asEdit = (flag: string): string => `edit: { ${asOption(flag)} } in loadBars()`;

export const howToSettle = (frontEnd: FrontEnd): string =>
  frontEnd === 'library' ? ` Use ${asEdit('--confirm all')}, or drop, or a date in place of all.` : '';

export const option = (flag: keyof typeof CONTROLS, frontEnd: FrontEnd): string =>
  ({ cli: flag, window: CONTROLS[flag], library: asOption(flag) })[frontEnd];

/** `choice` is what follows --column, such as close=COLUMN. */
export const columnOption = (frontEnd: FrontEnd, choice = ''): string =>
  ({
    cli: `--column ${choice}`.trim(),
    window: 'the menus above the columns',
    library: `the option column${choice && ` (${choice.replaceAll(' --column', ',')})`}`,
  })[frontEnd];

export const importAgain = (frontEnd: FrontEnd): string =>
  frontEnd === 'cli' ? 'Import it again with --force' : 'Delete it and import it again';
