// The headings of the tables that the window, the CLI and the reports share.
import type { PaperFigures } from '../contract/paper';
import type { TradeColumn } from '../contract/trades';
import { formatMetric } from './metrics';

interface Heading {
  label: string;
  definition: string;
}

/** In the order of the trade list. */
const TRADE_COLUMNS: Record<TradeColumn, Heading> = {
  number: { label: 'No.', definition: "The trade's number, in time order over every range." },
  symbol: { label: 'Symbol', definition: 'The member of the basket.' },
  side: { label: 'Side', definition: 'Long or short.' },
  entryTime: { label: 'Entry time', definition: 'The opening time of the bar of its first fill.' },
  averageEntry: {
    label: 'Avg entry',
    definition: 'The mean price of the units that it entered, with the spread and slippage.',
  },
  exitTime: { label: 'Exit time', definition: 'The opening time of the bar of its last fill.' },
  averageExit: {
    label: 'Avg exit',
    definition:
      'The mean price at which they left, with the spread and slippage. Units still held count at the last close.',
  },
  exitReason: {
    label: 'Exit reason',
    definition: 'What ended it: a signal, a stop, its target, the end of a session or of its bars, or ruin.',
  },
  bars: { label: 'Bars held', definition: 'The bars that closed while it was held.' },
  unitsTraded: { label: 'Units', definition: 'All the units that it opened or added.' },
  fills: { label: 'Fills', definition: 'Its entry, its exit, and each resizing or leg of a roll between them.' },
  fees: { label: 'Fees', definition: 'Paid on all its fills.' },
  profit: { label: 'Profit', definition: 'After every cost.' },
  mae: {
    label: 'MAE',
    definition: 'Maximum adverse excursion: its lowest open profit, by the highs and lows of its bars.',
  },
  mfe: {
    label: 'MFE',
    definition: 'Maximum favourable excursion: its highest open profit, by the highs and lows of its bars.',
  },
};

/** Only a portfolio's trades have a symbol. */
export const tradeColumns = (isPortfolio: boolean) =>
  (Object.entries(TRADE_COLUMNS) as [TradeColumn, Heading][]).filter(([column]) => isPortfolio || column !== 'symbol');

export const PAPER_COLUMNS: (Heading & { format(figures: PaperFigures): string })[] = [
  {
    label: 'Annual gross',
    definition:
      "Annual return before costs: profit × 365 / days, as a fraction of the first price (the paper's) or of capital (ours).",
    format: ({ yearlyGross }) => formatMetric('yearlyReturn', yearlyGross),
  },
  {
    label: 'Annual net',
    definition: 'Annual return after costs.',
    format: ({ yearlyNet, ruined }) => (ruined ? 'ruined' : formatMetric('yearlyReturn', yearlyNet)),
  },
  {
    label: 'Daily Sharpe',
    definition: 'The mean daily net profit over its standard deviation, not scaled to a year.',
    format: ({ meanOverDeviation }) => formatMetric('sharpe', meanOverDeviation),
  },
  { label: 'Trades', definition: 'The number of trades.', format: ({ trades }) => formatMetric('trades', trades) },
  {
    label: 'Win rate',
    definition: 'The fraction of trades with a profit after costs.',
    format: ({ winRate }) => formatMetric('winRate', winRate),
  },
  {
    label: 'Mean trade',
    definition: 'Before costs, as the paper gives it.',
    format: ({ meanTrade }) => formatMetric('meanTrade', meanTrade),
  },
];
