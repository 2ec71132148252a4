// A scan's inputs by horizon. Each cell has its signed figure, and a finding an outline, so that no meaning is in colour alone.
import type { Scan } from '../../contract/scan';
import { horizonText, signedT } from '../scan';
import { type Chart, ink, label, line, type Look, type Shape, shape, textWidth } from './shapes';

const [TOP, ROW, KEY, LONGEST_NAME] = [22, 18, 26, 22];
/** The width that a block of rows needs for each horizon, and the room between blocks. */
const [NARROWEST_CELL, WIDEST_CELL, GUTTER] = [40, 84, 24];

const FOUND: Look = { stroke: ink('text'), 'stroke-width': 1.5 };
const DOUBTED: Look = { ...FOUND, 'stroke-dasharray': '3 2' };

const shortened = (name: string): string => (name.length > LONGEST_NAME ? `${name.slice(0, LONGEST_NAME - 1)}…` : name);

function key(y: number): Shape[] {
  const entries: [string, Look][] = [
    ['+ a high value comes before a rise', { fill: ink('long'), 'fill-opacity': 0.45 }],
    ['− before a fall', { fill: ink('short'), 'fill-opacity': 0.45 }],
    ['a finding', { fill: 'none', ...FOUND }],
    ['a doubtful one', { fill: 'none', ...DOUBTED }],
  ];
  let x = 1;
  return entries.flatMap(([text, look]) => {
    const entry = [
      shape('rect', { x, y: y - 6, width: 18, height: 12, rx: 2, ...look }),
      label(x + 24, y, text, 'start'),
    ];
    x += 32 + textWidth(text);
    return entry;
  });
}

/** Where there is room, the rows are set in blocks side by side. */
export const scanChart =
  ({ inputs, horizons, threshold, findings, dataset }: Scan): Chart =>
  (width) => {
    const names = 18 + textWidth(...inputs.map(({ input }) => shortened(input)));
    const fit = Math.floor((width + GUTTER) / (names + NARROWEST_CELL * horizons.length + GUTTER));
    const blocks = Math.max(1, Math.min(fit, Math.ceil(inputs.length / 12)));
    const [rows, blockWidth] = [Math.ceil(inputs.length / blocks), (width + GUTTER) / blocks];
    const cell = Math.min(WIDEST_CELL, (blockWidth - GUTTER - names) / horizons.length);
    const spans = horizons.map((bars) => horizonText(bars, dataset.interval));

    const headings = Array.from({ length: blocks }, (_, block) => block * blockWidth + names).flatMap((left) => [
      ...spans.map((span, at) =>
        label(left + cell * (at + 0.5), KEY + 8, span.replace(/ (min|tick|bar|\w)\w*/, ' $1')),
      ),
      line(left, KEY + TOP - 4, left + cell * horizons.length, KEY + TOP - 4),
    ]);
    const cells = inputs.flatMap(({ input, t: figures }, index) => {
      const [left, y] = [Math.floor(index / rows) * blockWidth + names, KEY + TOP + ROW * (index % rows)];
      const own = findings.filter((finding) => finding.input === input);
      const name = label(
        left - 8,
        y + ROW / 2,
        shortened(input),
        'end',
        own.length > 0 ? { fill: ink('text'), 'font-weight': 600 } : {},
      );
      const row = figures.flatMap((t, at): Shape[] => {
        if (t === null) return [];
        const nearest = own
          .filter((finding) => finding.horizons.includes(horizons[at]))
          .sort((a, b) => Math.abs(a.horizon - horizons[at]) - Math.abs(b.horizon - horizons[at]))
          .at(0);
        const box = { x: left + cell * at + 1, y: y + 1, width: cell - 2, height: ROW - 2, rx: 2 };
        // Squared, so that luck stays pale.
        const shade = {
          fill: ink(t > 0 ? 'long' : 'short'),
          'fill-opacity': 0.03 + 0.42 * Math.min(1, (t / threshold) ** 2),
        };
        const outline = nearest ? (nearest.doubt ? DOUBTED : FOUND) : {};
        const title = `${input} over ${spans[at]}: t is ${signedT(t)}, ${nearest ? (nearest.doubt ? 'a doubtful finding' : 'a finding') : 'which luck could give'}`;
        const text = {
          'pointer-events': 'none',
          ...(Math.abs(t) > 2 && { fill: ink('text') }),
          ...(nearest && { 'font-weight': 600 }),
        };
        return [
          shape('rect', { ...box, ...shade, ...outline }, title),
          label(left + cell * (at + 0.5), y + ROW / 2, signedT(t), 'middle', text),
        ];
      });
      return [{ ...name, title: input }, ...row];
    });
    return {
      label: `A heat map of t for ${inputs.length} inputs by ${horizons.length} horizons. ${findings.length > 0 ? 'The findings are outlined, and listed in the table.' : 'None is a finding.'}`,
      height: KEY + TOP + ROW * rows + 2,
      shapes: [...key(8), ...headings, ...cells],
    };
  };
