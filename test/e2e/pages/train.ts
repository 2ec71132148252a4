import type { App } from '../app';
import { BacktestScreen } from './backtest';

export class TrainScreen {
  static title = 'Train';
  readonly form;
  readonly problem;
  readonly trainButton;
  readonly run;
  readonly runs;

  constructor(private readonly app: App) {
    this.form = app.page.getByRole('form', { name: 'New run' });
    this.problem = this.form.getByRole('alert');
    this.trainButton = this.form.getByRole('button', { name: 'Train', exact: true });
    this.run = app.page.getByRole('region', { name: 'Run', exact: true });
    this.runs = app.page.getByRole('table', { name: 'Runs' });
  }

  field(label: string) {
    return this.form.getByRole('textbox', { name: label, exact: true });
  }

  curve(title: string) {
    return this.run.getByRole('figure', { name: title });
  }

  async choose(label: string, option: string) {
    await this.form.getByRole('combobox', { name: label }).selectOption(option);
  }

  async openAdvanced() {
    await this.form.getByText('Advanced').click();
  }

  async reset(label: string) {
    await this.form.getByRole('button', { name: `Reset ${label}` }).click();
  }

  /** Starts a run long enough to interrupt, and waits for the first point of its curves. */
  async startLongRun(dataset: string, name: string) {
    await this.choose('Dataset', dataset);
    await this.field('Name').fill(name);
    await this.openAdvanced();
    await this.field('Steps').fill('50,000,000');
    await this.trainButton.click();
    await this.curve('Speed').getByText('steps a second').waitFor({ timeout: 90_000 });
  }

  row(name: string) {
    return this.runs.getByRole('row').filter({ has: this.app.page.getByRole('button', { name, exact: true }) });
  }

  async press(button: string) {
    await this.run.getByRole('button', { name: button, exact: true }).click();
  }

  async resume(name: string) {
    await this.row(name).click();
    await this.press('Resume');
  }

  async stop() {
    await this.run.getByRole('button', { name: 'Stop' }).click();
  }

  /** The screen moves on by itself when the run ends. */
  async backtest() {
    await this.app.page.getByRole('heading', { name: 'Backtest', level: 1 }).waitFor({ timeout: 150_000 });
    return new BacktestScreen(this.app);
  }
}
