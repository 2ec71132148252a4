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

  constructor(private readonly app: App) {
    this.main = app.page.getByRole('main');
    this.result = this.main.getByRole('region', { name: 'Result' });
    this.chart = this.main.getByRole('application', { name: 'Chart' });
    this.candle = this.main.getByRole('group', { name: 'Candle' });
    this.key = this.main.getByRole('group', { name: 'Chart key' });
    this.metrics = this.main.getByRole('table', { name: 'Metrics' });
  }

  async view(name: string) {
    await this.main.getByRole('group', { name: 'View' }).getByRole('button', { name, exact: true }).click();
  }

  async netProfit(range: 'Train' | 'Validation' | 'Test') {
    const row = this.metrics.getByRole('row', { name: new RegExp(`^${range}`) });
    return numberIn(await row.getByRole('cell').first().innerText());
  }

  /** Of the last candle in view, while the pointer is off the chart. */
  async lastEquity() {
    return numberIn(/Equity\s+(\S+)/.exec(await this.candle.innerText())[1]);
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
