import { accountShown, costsAndSizing } from '../../../src/presentation/results';
import { currentPalette } from '../../chart/look';
import type { Session } from './session.svelte';

const CAPTION_PIXELS = 46;

/** A picture travels alone, so it says what it shows, at what costs and with what verdict. Returns a PNG in base 64. */
export function captioned(chart: HTMLCanvasElement, { inspection, range, verdicts }: Session): string {
  const { title, dataset, accounting, member } = inspection;
  const verdict = range.outOfSample && verdicts.value?.[0]?.heading;
  const standing = verdict
    ? `${member ? "The portfolio's verdict" : 'Verdict'} (${range.label}): ${verdict}`
    : `${range.label} (${range.role}): no verdict`;
  const palette = currentPalette();
  const canvas = document.createElement('canvas');
  [canvas.width, canvas.height] = [chart.width, chart.height + Math.round(CAPTION_PIXELS * devicePixelRatio)];
  const context = canvas.getContext('2d') as CanvasRenderingContext2D;
  context.fillStyle = palette.surface;
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.drawImage(chart, 0, canvas.height - chart.height);

  const width = canvas.width / devicePixelRatio - 32;
  context.scale(devicePixelRatio, devicePixelRatio);
  context.font = `600 13px ${palette.font}`;
  context.fillStyle = palette.text;
  context.fillText(
    `${member ? `${member.symbol} in ` : ''}${title} on ${dataset.name}${dataset.simulated ? ' (simulated)' : ''}. ${standing}`,
    16,
    21,
    width,
  );
  context.font = `11px ${palette.font}`;
  context.fillStyle = palette.muted;
  context.fillText(costsAndSizing(accountShown(accounting, member?.index)), 16, 38, width);
  return canvas.toDataURL('image/png').split(',')[1];
}
