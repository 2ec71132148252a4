// Builds an ONNX file, node by node.
import protobuf from 'protobufjs';
import { isNextState, nextOf, type Port, prefixed, prefixedPort } from '../ports';

/** The fields of onnx.proto that are written here, under its own numbers. */
const SCHEMA = `
  syntax = "proto2";
  message Model {
    optional int64 irVersion = 1; optional string producerName = 2; optional string docString = 6;
    optional Graph graph = 7; repeated OperatorSet opsetImport = 8; repeated Entry metadataProps = 14;
  }
  message OperatorSet { optional string domain = 1; optional int64 version = 2; }
  message Entry { optional string key = 1; optional string value = 2; }
  message Graph {
    repeated Node node = 1; optional string name = 2; repeated Tensor initializer = 5;
    repeated ValueInfo input = 11; repeated ValueInfo output = 12;
  }
  message Node {
    repeated string input = 1; repeated string output = 2; optional string opType = 4; repeated Attribute attribute = 5;
  }
  message Attribute { optional string name = 1; optional int64 i = 3; optional int32 type = 20; }
  message Tensor { repeated int64 dims = 1; optional int32 dataType = 2; optional string name = 8; optional bytes rawData = 9; }
  message ValueInfo { optional string name = 1; optional Type type = 2; optional string docString = 3; }
  message Type { optional TensorType tensorType = 1; }
  message TensorType { optional int32 elemType = 1; optional Shape shape = 2; }
  message Shape { repeated Dimension dim = 1; }
  message Dimension { optional int64 dimValue = 1; optional string dimParam = 2; }
`;

/** Those of ONNX 1.12, from 2022, so that an old runtime reads the file too. */
const [IR_VERSION, OPSET] = [8, 17];
const INT_ATTRIBUTE = 2;

const TYPES = {
  float32: { code: 1, pack: (values: ArrayLike<number>) => Float32Array.from(values) },
  float64: { code: 11, pack: (values: ArrayLike<number>) => Float64Array.from(values) },
  int64: { code: 7, pack: (values: ArrayLike<number>) => BigInt64Array.from(Array.from(values, BigInt)) },
};

const valueInfo = ({ name, type, width, about }: Port) => ({
  name,
  docString: about,
  type: { tensorType: { elemType: TYPES[type].code, shape: { dim: [{ dimParam: 'batch' }, { dimValue: width }] } } },
});

/** Values are known by name: each method takes names, and returns the name of what it makes. */
export class Graph {
  readonly inputs: Port[] = [];
  readonly outputs: Port[] = [];
  private readonly nodes: { opType: string; input: string[]; output: string[]; attribute?: object[] }[] = [];
  private readonly constants: { name: string; dims: number[]; dataType: number; rawData: Uint8Array }[] = [];

  input(port: Port): string {
    this.inputs.push(port);
    return port.name;
  }

  output(port: Port, value: string): void {
    this.outputs.push(port);
    this.nodes.push({ opType: 'Identity', input: [value], output: [port.name] });
  }

  /** An input that carries memory from step to step, and the way to give its next value. */
  state(port: Port): [value: string, setNext: (value: string) => void] {
    return [this.input(port), (value) => this.output(nextOf(port), value)];
  }

  constant(type: keyof typeof TYPES, values: ArrayLike<number>, dims = [values.length]): string {
    const name = `constant${this.constants.length}`;
    const { code, pack } = TYPES[type];
    this.constants.push({ name, dims, dataType: code, rawData: new Uint8Array(pack(values).buffer) });
    return name;
  }

  /** An operator with several results. An input left out is an empty name. */
  many(opType: string, results: number, input: string[], attributes: Record<string, number> = {}): string[] {
    const output = Array.from({ length: results }, (_, index) => `${opType}${this.nodes.length}_${index}`);
    const attribute = Object.entries(attributes).map(([name, i]) => ({ name, i, type: INT_ATTRIBUTE }));
    this.nodes.push({ opType, input, output, attribute });
    return output;
  }

  apply(opType: string, input: string[], attributes: Record<string, number> = {}): string {
    return this.many(opType, 1, input, attributes)[0];
  }

  cast(value: string, type: keyof typeof TYPES): string {
    return this.apply('Cast', [value], { to: TYPES[type].code });
  }

  columns(value: string, start: number, end: number): string {
    return this.apply('Slice', [value, ...[start, end, 1].map((index) => this.constant('int64', [index]))]);
  }

  /**
   * Copies another graph in, with a prefix on its names. Its state becomes this graph's, and its other outputs are returned.
   * @param given the values for its other inputs
   */
  inline(other: Graph, prefix: string, given: Record<string, string>): Map<string, { port: Port; value: string }> {
    const bound = new Map<string, string>();
    for (const port of other.inputs) {
      bound.set(
        port.name,
        port.name in given ? this.cast(given[port.name], port.type) : this.input(prefixedPort(prefix, port)),
      );
    }
    const renamed = (name: string): string => bound.get(name) ?? (name && prefixed(prefix, name));
    for (const constant of other.constants) this.constants.push({ ...constant, name: renamed(constant.name) });
    for (const node of other.nodes)
      this.nodes.push({ ...node, input: node.input.map(renamed), output: node.output.map(renamed) });
    this.outputs.push(
      ...other.outputs.filter(({ name }) => isNextState(name)).map((port) => prefixedPort(prefix, port)),
    );
    const results = other.outputs.filter(({ name }) => !isNextState(name));
    return new Map(results.map((port) => [port.name, { port, value: renamed(port.name) }]));
  }

  encode(docString: string, metadata: Record<string, string>): Uint8Array {
    const model = {
      irVersion: IR_VERSION,
      opsetImport: [{ domain: '', version: OPSET }],
      producerName: 'Holdout',
      docString,
      metadataProps: Object.entries(metadata).map(([key, value]) => ({ key, value })),
      graph: {
        name: 'step',
        node: this.nodes,
        initializer: this.constants,
        input: this.inputs.map(valueInfo),
        output: this.outputs.map(valueInfo),
      },
    };
    return protobuf.parse(SCHEMA).root.lookupType('Model').encode(model).finish();
  }
}
