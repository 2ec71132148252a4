import type { App } from '../app';
import { BacktestScreen } from './backtest';

export class StudiesScreen {
  static title = 'Studies';
  readonly main;
  readonly form;
  readonly plan;
  readonly list;
  readonly head;
  readonly report;
  readonly startButton;

  constructor(private readonly app: App) {
    this.main = app.page.getByRole('main');
    this.form = this.main.getByRole('form', { name: 'New study' });
    this.plan = this.main.getByRole('region', { name: 'Plan' });
    this.list = this.main.getByRole('table', { name: 'Studies' });
    this.head = this.main.getByRole('region', { name: 'Study', exact: true });
    this.report = this.main.getByRole('region', { name: 'Report' });
    this.startButton = this.form.getByRole('button', { name: 'Start the study' });
  }

  field(label: string) {
    return this.form.getByRole('textbox', { name: label, exact: true });
  }

  planned(figure: string) {
    return this.plan.getByRole('group', { name: figure });
  }

  panel(title: string) {
    return this.report.getByRole('region', { name: title });
  }

  async search(label: string, values: string) {
    await this.form.getByRole('combobox', { name: 'Add to the search' }).selectOption({ label });
    await this.field(`Values of ${label}`).fill(values);
  }

  async press(name: string) {
    await this.head.getByRole('button', { name }).click();
  }

  async openBacktest() {
    await this.press('Open in Backtest');
    return new BacktestScreen(this.app);
  }
}
