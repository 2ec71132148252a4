/** What the Backtest screen asks of the long-lived query process. */
export const inspectionOperations = {};
