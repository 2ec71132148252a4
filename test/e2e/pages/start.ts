import type { App } from '../app';
import { TrainScreen } from './train';

export class StartScreen {
  static title = 'Start';
  readonly simulatedSample;
  readonly realSample;

  constructor(private readonly app: App) {
    this.simulatedSample = app.page.getByRole('region', { name: 'Simulated sample' });
    this.realSample = app.page.getByRole('region', { name: 'Real sample' });
  }

  async runDemo() {
    await this.simulatedSample.getByRole('button', { name: 'Run the demo' }).click();
    return new TrainScreen(this.app);
  }
}
