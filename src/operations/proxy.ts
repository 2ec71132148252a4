// How a front end lends the engine its view of the system's proxy.
export { useSystemProxy } from '../ingest/download/network';
