import type { App } from '../app';
import { BacktestScreen } from './backtest';

export class ModelsScreen {
  static title = 'Models';
  readonly main;
  readonly error;
  readonly unreadable;

  constructor(private readonly app: App) {
    this.main = app.page.getByRole('main');
    this.error = this.main.getByRole('alert');
    this.unreadable = this.main.getByRole('region', { name: 'Unreadable files' });
  }

  model(name: string) {
    return this.main.getByRole('row').filter({ has: this.app.page.getByRole('button', { name, exact: true }) });
  }

  async openBacktest(name: string) {
    await this.main.getByRole('button', { name, exact: true }).click();
    return new BacktestScreen(this.app);
  }

  async export(name: string, file: string) {
    await this.app.willPick(file);
    await this.main.getByRole('button', { name: `Export ${name}` }).click();
    await this.main.getByText(`Exported ${name}`).waitFor();
  }

  async import(file: string) {
    await this.app.willPick(file);
    await this.main.getByRole('button', { name: 'Import models' }).click();
  }

  async delete(name: string, answer: 'Delete' | 'Cancel') {
    await this.main.getByRole('button', { name: `Delete ${name}` }).click();
    await this.app.page.getByRole('alertdialog').getByRole('button', { name: answer }).click();
  }
}
