// AssemblyScript. Addresses and strides are in bytes; every value is a float32.
//
// Work is written on pairs of neighbouring vectors, loaded together and stored together,
// because V8 fuses such pairs into 256-bit instructions where the processor has them.
// No call is left in the compiled module, hence `inline.always`: V8 14.6 crashes when it inlines these itself.
export { addColumnSums, copy, multiply, multiplySparse } from './matrix';
export {
  dropoutFactors,
  gruBlend,
  gruGates,
  lstmBackward,
  lstmForward,
  scale,
  tanhBackward,
  tanhForward,
} from './activations';
export { add, rmsProp, sumOfSquares } from './optimiser';
export { portfolioBackward, portfolioForward } from './portfolio';
export { writeRamps } from './ramps';
export { trader } from './trader';
