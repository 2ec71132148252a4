import type { Bridge, DesktopCall, DesktopOutputs, DesktopRequest } from '../../src/contract/bridge';
import { unwrap } from '../../src/contract/failure';
import type { OperationName, Output, Request } from '../../src/contract/operations';

declare global {
  interface Window {
    holdout: Bridge<File>;
  }
}

/** Throws an error whose message is fit to show. */
export async function call<Result>(name: string, request: unknown): Promise<Result> {
  // Svelte's state is made of proxies, which cannot cross the bridge; requests are plain JSON.
  return unwrap(await window.holdout.call(name, JSON.parse(JSON.stringify(request)))) as Result;
}

/** Asks the engine something that it answers at once. Jobs go through `jobs`. */
export const query = <Name extends OperationName>(name: Name, request: Request<Name>) =>
  call<Output<Name>>(name, request);

export const desktop = <Name extends DesktopCall>(name: Name, request: DesktopRequest<Name>) =>
  call<DesktopOutputs[Name]>(name, request);

export const pathsOfDropped = async (files: FileList): Promise<string[]> =>
  unwrap(await window.holdout.admit([...files]));
