// A model's decisions over a dataset, against ONNX Runtime stepping its export. Each side has one thread, starts from
// features that are made already, and feeds its own positions back.
// Much of the time of the peer goes on each call through its Node binding, so the ratio is not one of arithmetic.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { agentOf, createPolicy } from '../../src/agents/registry';
import { buildFeatures, rawFeatures } from '../../src/features/table';
import { simulateMarket } from '../../src/market/simulated';
import { Graph } from '../../src/export/onnx/graph';
import { openOnnx } from '../onnxruntime/stepper';
import { fit, marketOf, PLANTED_COSTS } from '../support/markets';
import { bestSeconds, inMegabytes, inSeconds, ownMegabytes, times, whole } from './tools';

const RULES = { longOnly: false, confidence: 0 };

async function stepThrough(file: string, columns: Float64Array[]) {
  const { step } = await openOnnx(file);
  const [positions, row] = [new Float32Array(columns[0].length), new Float64Array(columns.length)];
  const started = performance.now();
  for (let bar = 0; bar < positions.length; bar++) {
    for (let feature = 0; feature < row.length; feature++) row[feature] = columns[feature][bar];
    positions[bar] = (await step(row)).target.data[0];
  }
  return { positions, seconds: (performance.now() - started) / 1000 };
}

export async function run(folder: string) {
  const rows = [
    [
      'Preset',
      'Bars',
      'Holdout',
      'ONNX Runtime',
      'Ratio',
      'Changes of position',
      'Bars that differ',
      'Peak memory, both',
    ],
  ];
  for (const preset of ['q-learning', 'paper-9']) {
    const trainedOn = marketOf(simulateMarket('trend', 1, 50_000).bars);
    const {
      model: { info, members },
    } = await fit(trainedOn, preset, { ...PLANTED_COSTS, features: 'ohlcv', trainingFee: 1, steps: 1e6 });
    const [{ design, scaler, weights }] = members;
    const file = join(folder, `${preset}.onnx`);
    const graph = new Graph();
    agentOf(members[0].design).model.exporters.onnx(graph, members[0], RULES);
    writeFileSync(file, graph.encode('', {}));

    for (const bars of [100_000, 1_000_000]) {
      const market = marketOf(simulateMarket('trend', 2, bars).bars);
      const scene = { market, features: buildFeatures(market, info.features, scaler).table, settings: RULES };
      const policy = await createPolicy(design);
      let positions;
      const ours = await bestSeconds(() => ({ positions } = policy.decide(weights, scene, { start: 0, end: bars })));
      // Once, since a pass is long enough to warm itself up.
      const theirs = await stepThrough(file, [...rawFeatures(market, info.features)]);
      const differing = (others) => whole(positions.filter((position, bar) => position !== others[bar]).length);
      const seconds = [ours, theirs.seconds].map(inSeconds);
      rows.push([
        preset,
        whole(bars),
        ...seconds,
        times(theirs.seconds / ours),
        differing([0, ...positions]),
        differing(theirs.positions),
        inMegabytes(ownMegabytes()),
      ]);
    }
  }
  return rows;
}
