import { SingleBar } from 'cli-progress';
import type { Progress } from '../contract/events';
import { duration, grouped, money, percentDone, plainMinus } from '../presentation/format';
import { updateReadings } from '../presentation/readings';

/** Work that ends, or fails, sooner than this prints nothing but its result. */
const QUIET_MS = 700;
const WIDTH = 24;

/** On standard error: redrawn in place on a terminal, and a line every two seconds elsewhere. */
export class ProgressBar {
  private readonly began = performance.now();
  private readonly bar = new SingleBar({
    format: '{line}',
    stream: process.stderr,
    noTTYOutput: true,
    notTTYSchedule: 2000,
    clearOnComplete: true,
    gracefulExit: false,
    // Otherwise it turns wrapping off with an escape code, which outlives a killed process.
    linewrap: true,
  });
  private started = false;
  private readings = '';

  show({ stage, fraction, secondsLeft, point }: Progress): void {
    if (point) {
      const profit = point.validationProfit === null ? '' : `, validation ${money(point.validationProfit)}`;
      this.readings = `${grouped(point.stepsPerSecond)} steps/s${profit}`;
      const updates = updateReadings(point);
      if (updates) this.readings += `, ${updates}`;
    }
    const filled = Math.round(WIDTH * Math.min(1, fraction ?? 0));
    const parts = [
      stage,
      fraction !== null && `[${'#'.repeat(filled).padEnd(WIDTH, '-')}] ${percentDone(fraction)}`,
      secondsLeft !== undefined && `${duration(secondsLeft)} left`,
      secondsLeft !== undefined && this.readings,
    ];
    const line = plainMinus(parts.filter(Boolean).join('  ')).slice(0, (process.stderr.columns || 200) - 1);

    if (this.started) this.bar.update({ line });
    else if ((this.started = performance.now() - this.began > QUIET_MS)) this.bar.start(1, 0, { line });
  }

  close(): void {
    this.bar.stop();
  }
}
