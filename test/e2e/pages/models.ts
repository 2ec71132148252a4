import type { App } from '../app';
import { BacktestScreen } from './backtest';

export class ModelsScreen {
  static title = 'Models';
  readonly main;
  readonly error;
  readonly unreadable;
  readonly names;
  readonly detail;
  readonly comparison;

  constructor(private readonly app: App) {
    this.main = app.page.getByRole('main');
    this.error = this.main.getByRole('alert');
    this.unreadable = this.main.getByRole('region', { name: 'Unreadable files' });
    this.names = this.main.getByRole('table', { name: 'Models' }).getByRole('rowheader');
    this.detail = this.main.getByRole('region', { name: 'Model', exact: true });
    this.comparison = this.main.getByRole('region', { name: 'Comparison' });
  }

  model(name: string) {
    return this.main.getByRole('row').filter({ has: this.app.page.getByRole('button', { name, exact: true }) });
  }

  async select(name: string) {
    await this.model(name).getByRole('button', { name, exact: true }).click();
  }

  async tick(...names: string[]) {
    for (const name of names) await this.model(name).getByRole('checkbox').click();
  }

  async choose(menu: 'Actions' | 'Export', item: string) {
    await this.main.getByRole('button', { name: menu, exact: true }).click();
    await this.app.page.getByRole('menuitem', { name: item }).click();
  }

  async openBacktest(name: string) {
    await this.select(name);
    await this.detail.getByRole('button', { name: 'Open backtest' }).click();
    return new BacktestScreen(this.app);
  }

  async export(name: string, file: string, format = 'Holdout model') {
    await this.app.willPick(file);
    await this.select(name);
    await this.choose('Export', format);
    await this.main.getByText(`Exported ${name} to ${file}`).waitFor();
  }

  async import(file: string) {
    await this.app.willPick(file);
    await this.main.getByRole('button', { name: 'Import models' }).click();
  }

  async answer(button: string) {
    await this.app.page.getByRole('alertdialog').getByRole('button', { name: button }).click();
  }

  async delete(name: string, answer: 'Move to the trash' | 'Cancel') {
    await this.select(name);
    await this.choose('Actions', 'Move to the trash');
    await this.answer(answer);
  }
}
