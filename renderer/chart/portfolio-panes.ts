// A portfolio's panes: its exposure, and a lane of weights for each class or member.
import { LineSeries } from 'lightweight-charts';
import { percent } from '../../src/presentation/format';
import { PORTFOLIO_LEGENDS } from './legends';
import { faded, PLAIN_SERIES } from './look';
import type { Painter, Scene, Surface } from './overlay';
import { columnsInSight, LEGEND_PIXELS } from './painters';
import type { OwnPanes, PaneHost } from './panes';

const [EXPOSURE, WEIGHTS] = [2, 3];
const SMALLEST_TEXT_PIXELS = 7;

const laneHeight = ({ height }: Surface, { window }: Scene): number =>
  Math.max(0, height - LEGEND_PIXELS) / Math.max(1, window.lanes.length);

/** Longs stand on a lane's line and shorts hang from it. Each lane has its own scale, or bonds would dwarf the rest. */
const showWeights: Painter = (surface, scene) => {
  const { context, width } = surface;
  const [columns, room] = [columnsInSight(surface, scene), laneHeight(surface, scene)];
  for (const lane of scene.window.lanes.keys()) {
    const [long, short] = (['long', 'short'] as const).map((side) =>
      Math.max(0, ...columns.map(({ candle }) => candle.portfolio?.[side][lane] ?? 0)),
    );
    const gap = Math.min(4, room / 8);
    const pixels = (room - gap) / (long + short || 1);
    const line = Math.round(LEGEND_PIXELS + lane * room + (long + short > 0 ? long * pixels : room / 2));
    context.fillStyle = faded(scene.palette.muted, lane % 2 ? 0 : 0.06);
    context.fillRect(0, LEGEND_PIXELS + lane * room - gap / 2, width, room);
    for (const [side, reach] of [
      ['long', -pixels],
      ['short', pixels],
    ] as const) {
      context.fillStyle = faded(scene.palette[side], 0.8);
      for (const { candle, left, width } of columns)
        context.fillRect(left, line, width, reach * (candle.portfolio?.[side][lane] ?? 0));
    }
    context.fillStyle = faded(scene.palette.text, 0.55);
    context.fillRect(0, line - 0.5, width, 1);
  }
};

const nameLanes: Painter = (surface, scene) => {
  const { context, width } = surface;
  const room = laneHeight(surface, scene);
  if (room < SMALLEST_TEXT_PIXELS) return;
  context.font = `${Math.min(11, room + 1)}px ${scene.palette.font}`;
  context.fillStyle = scene.palette.muted;
  context.textBaseline = 'middle';
  for (const [lane, { label }] of scene.window.lanes.entries()) {
    let text = label;
    while (text.length > 2 && context.measureText(text).width > width - 12) text = `${text.slice(0, -2)}…`;
    context.fillText(text, 9, LEGEND_PIXELS + (lane + 0.5) * room);
  }
};

export function portfolioPanes({ chart, heightOf, scaled, overlay }: PaneHost): OwnPanes {
  const scale = scaled(
    heightOf(EXPOSURE),
    (value) => percent(value, 1),
    ({ portfolio }) => (portfolio ? [0, portfolio.gross, portfolio.net] : []),
    0,
  );
  const [gross, net] = ([1, 2] as const).map((lineWidth) =>
    chart.addSeries(LineSeries, { ...scale, lineWidth }, EXPOSURE),
  );
  // It draws nothing, and is there to give the lanes a pane.
  const lanes = chart.addSeries(
    LineSeries,
    {
      ...PLAIN_SERIES,
      lineVisible: false,
      crosshairMarkerVisible: false,
      priceFormat: { type: 'custom', formatter: () => '', minMove: 1 },
      // No tick falls in this range, so no line of the grid crosses the lanes.
      autoscaleInfoProvider: () => ({ priceRange: { minValue: 0.25, maxValue: 0.75 } }),
    },
    WEIGHTS,
  );
  overlay(gross, PORTFOLIO_LEGENDS.exposure);
  overlay(lanes, PORTFOLIO_LEGENDS.weights, { under: [showWeights], axis: [nameLanes] });

  return {
    style(palette) {
      gross.applyOptions({ color: faded(palette.text, 0.85) });
      net.applyOptions({ color: faded(palette.accent, 0.8) });
    },

    draw(_scene, _times, points) {
      gross.setData(points(({ portfolio }) => portfolio?.gross));
      net.setData(points(({ portfolio }) => portfolio?.net));
      lanes.setData(points(() => 0));
    },
  };
}
