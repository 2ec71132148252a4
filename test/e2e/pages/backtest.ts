import type { App } from '../app';

const numberIn = (text: string) => Number(text.replace('−', '-').replace(/[^\d.-]/g, ''));

export class BacktestScreen {
  static title = 'Backtest';
  readonly main;
  readonly result;
  readonly chart;
  readonly candle;
  readonly key;
  readonly metrics;
  readonly trades;
  readonly why;

  constructor(private readonly app: App) {
    this.main = app.page.getByRole('main');
    this.result = this.main.getByRole('region', { name: 'Result' });
    this.chart = this.main.getByRole('application', { name: 'Chart' });
    this.candle = this.main.getByRole('group', { name: 'Candle' });
    this.key = this.main.getByRole('group', { name: 'Chart key' });
    this.metrics = this.main.getByRole('group', { name: 'Metrics' });
    this.trades = this.main.getByRole('grid', { name: 'Trades' });
    this.why = this.main.getByRole('complementary', { name: 'Why' });
  }

  async view(name: string) {
    await this.main.getByRole('group', { name: 'View' }).getByRole('button', { name, exact: true }).click();
  }

  async range(name: string) {
    await this.main.getByRole('group', { name: 'Range' }).getByRole('button', { name, exact: true }).click();
  }

  pane(name: string) {
    return this.main.getByRole('group', { name: `${name} pane` });
  }

  async tab(name: string) {
    await this.main.getByRole('tab', { name }).click();
  }

  async choose(name: string, label: string) {
    await this.main.getByRole('combobox', { name, exact: true }).selectOption({ label });
  }

  /** Opens a flyout by its button. */
  async flyout(button: string | RegExp) {
    await this.main.getByRole('button', { name: button }).first().click();
    return this.app.page.getByRole('dialog');
  }

  /** In a column of the metrics: a range, a side or a model. */
  async netProfit(column: string) {
    const table = this.metrics.getByRole('table', { name: 'Profit' });
    await table.getByRole('columnheader', { name: column, exact: true }).waitFor();
    const index = (await table.getByRole('columnheader').allInnerTexts()).indexOf(column) - 1;
    return numberIn(await table.getByRole('row', { name: 'Net profit' }).getByRole('cell').nth(index).innerText());
  }

  /** Of the last candle in view, while the pointer is off the chart. */
  async lastEquity() {
    return numberIn(/Equity\s+(?:\(suspect\) )?(\S+)/.exec(await this.candle.textContent())[1]);
  }

  /** How many pixels of the price pane have the full colour of a side, which only its marks do. */
  markPixels(side: 'long' | 'short') {
    return this.chart.evaluate((chart, side) => {
      const canvas = chart.querySelector('canvas');
      const color = parseInt(getComputedStyle(chart).getPropertyValue(`--${side}`).slice(1), 16);
      const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
      let count = 0;
      for (let i = 0; i < data.length; i += 4)
        count += +(((data[i] << 16) | (data[i + 1] << 8) | data[i + 2]) === color);
      return count;
    }, side);
  }

  async dragBy(pixels: number) {
    const { x, y } = await this.chart.boundingBox();
    const { mouse } = this.app.page;
    await mouse.move(x + 200, y + 80);
    await mouse.down();
    await mouse.move(x + 200 + pixels, y + 80, { steps: 10 });
    await mouse.up();
    await mouse.move(x + 200, y - 60);
  }
}
