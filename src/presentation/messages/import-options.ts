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

export const option = (flag: keyof typeof CONTROLS, frontEnd: FrontEnd): string =>
  frontEnd === 'cli' ? flag : CONTROLS[flag];

/** `choice` is what follows --column, such as close=COLUMN. */
export const columnOption = (frontEnd: FrontEnd, choice = ''): string =>
  frontEnd === 'cli' ? `--column ${choice}`.trim() : 'the menus above the columns';

export const importAgain = (frontEnd: FrontEnd): string =>
  frontEnd === 'cli' ? 'Import it again with --force' : 'Delete it and import it again';
