import { mapMarket, type Market } from './bars';

/** Zeros that every thread sees. */
export function shared<View>(kind: { new (buffer: never): View; BYTES_PER_ELEMENT: number }, length: number): View {
  return new kind(new SharedArrayBuffer(kind.BYTES_PER_ELEMENT * length) as never);
}

function inSharedMemory<Values extends Float64Array | Int32Array>(values: Values): Values {
  if (values.buffer instanceof SharedArrayBuffer) return values;
  const copy = shared(values.constructor as Parameters<typeof shared<Values>>[0], values.length);
  copy.set(values);
  return copy;
}

/** The same market, whose bars are not copied for each thread that is sent it. */
export function sharedMarket(market: Market): Market {
  const { basket } = market;
  const members = basket?.members.map((member) => ({
    ...member,
    market: sharedMarket(member.market),
    slots: inSharedMemory(member.slots),
  }));
  return { ...mapMarket(market, inSharedMemory), ...(basket && members && { basket: { ...basket, members } }) };
}
