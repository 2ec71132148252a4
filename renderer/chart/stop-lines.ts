import type { ShownTrade } from '../../src/contract/trades';
import { formatPrice } from '../../src/presentation/format';
import { faded } from './look';
import type { Painter, Scene } from './overlay';

/** A place along the candles, and a price. */
type Point = [number, number];

/** A stop's line, from the start of the entry's candle to the end of the exit's. A trailing one steps at each close. */
function stopPath(trade: ShownTrade, first: number, { window: { candles }, scale }: Scene): Point[] {
  const { side, entryBar, exitBar } = trade;
  const [from, to] = [scale.placeOf(entryBar), scale.placeOf(exitBar + 1)];
  const points: Point[] = [[from, first]];
  let level = first;
  for (let index = Math.max(0, Math.floor(from)); candles[index]?.end <= exitBar; index++) {
    const next = candles[index].trail;
    if (next !== undefined && side * next > side * level) points.push([index + 1, level], [index + 1, (level = next)]);
  }
  return [...points, [to, level]];
}

/** Each trade's stop as a solid line, and its target as a dotted one. The selected trade's are named. */
export const drawStopLines: Painter = ({ context, width, x, y }, scene) => {
  const { window, scale, palette, selection } = scene;
  const selected = selection?.trade;
  context.font = `500 10px ${palette.font}`;
  context.textBaseline = 'middle';
  for (const trade of [...window.trades.filter(({ number }) => number !== selected?.number), selected]) {
    if (!trade || (trade.stop === null && trade.target === null)) continue;
    const ends = [trade.entryBar, trade.exitBar + 1].map((row) => scale.placeOf(row));
    if (x(ends[1]) < 0 || x(ends[0]) > width) continue;
    const draw = (name: string, points: Point[], color: string, dash: number[]): void => {
      context.strokeStyle = context.fillStyle = faded(color, trade === selected ? 1 : 0.75);
      context.lineWidth = trade === selected ? 2 : 1.25;
      context.setLineDash(dash);
      context.beginPath();
      for (const [place, price] of points) context.lineTo(x(place), y(price));
      context.stroke();
      const [place, price] = points[points.length - 1];
      if (trade !== selected) return;
      // On the far side of the line from the trade, where its candles and marks are not.
      const [label, right, middle] = [
        `${name} ${formatPrice(price)}`,
        x(place),
        y(price) + trade.side * (name === 'Stop' ? 12 : -12),
      ];
      const length = context.measureText(label).width;
      context.fillStyle = faded(palette.surface, 0.85);
      context.fillRect(right - length - 3, middle - 7, length + 6, 14);
      context.fillStyle = color;
      context.fillText(label, right - length, middle);
    };
    const { stop, target } = trade;
    if (stop !== null) draw('Stop', stopPath(trade, stop, scene), palette.loss, []);
    if (target !== null)
      draw(
        'Target',
        ends.map((place) => [place, target]),
        palette.gain,
        [2, 2],
      );
  }
};
