import { mapMarket, type Market } from './bars';

/** Zeros that every thread sees. */
export function shared<View>(kind: { new (buffer: never): View; BYTES_PER_ELEMENT: number }, length: number): View {
  return new kind(new SharedArrayBuffer(kind.BYTES_PER_ELEMENT * length) as never);
}

function inSharedMemory(values: Float64Array): Float64Array {
  if (values.buffer instanceof SharedArrayBuffer) return values;
  const copy = shared(Float64Array, values.length);
  copy.set(values);
  return copy;
}

/** The same market, whose bars are not copied for each thread that is sent it. */
export const sharedMarket = (market: Market): Market => mapMarket(market, inSharedMemory);
