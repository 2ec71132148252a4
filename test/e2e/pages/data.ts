import type { App } from '../app';

export class DataScreen {
  static title = 'Data';
  readonly main;
  readonly error;

  constructor(private readonly app: App) {
    this.main = app.page.getByRole('main');
    this.error = this.main.getByRole('alert');
  }

  dataset(name: string) {
    return this.main.getByRole('table', { name: 'Datasets' }).getByRole('row', { name });
  }

  async import(file: string, name: string, { simulated = false, series = false } = {}) {
    await this.app.willPick(file);
    await this.main.getByRole('button', { name: 'Import files' }).click();
    await this.main.getByRole('textbox', { name: 'Name' }).fill(name);
    if (simulated) await this.main.getByRole('checkbox', { name: 'Simulated prices' }).check();
    if (series) await this.main.getByRole('checkbox', { name: 'Values, not prices' }).check();
    await this.main.getByRole('button', { name: 'Import', exact: true }).click();
  }
}
