// The sources' clients. Each is loaded on first use, and then kept with its markets and its place in the rate limit.
import type { Feed } from '../../contract/sources';
import type { Caller } from './connection';
import type { OpenProvider, Provider } from './provider';

type Service = Pick<Feed, 'source' | 'address'>;

const keyOf = ({ source, address = '' }: Service): string => `${source} ${address}`;
const clients = new Map<string, Promise<OpenProvider>>();

async function connect({ source, address }: Service): Promise<OpenProvider> {
  if (source === 'yahoo') return (await import('./yahoo')).yahooProvider(address);
  return (await import('./exchange-history')).exchangeProvider(source, address);
}

function kept<Value>(values: Map<string, Value>, key: string, make: () => Value): Value {
  if (!values.has(key)) values.set(key, make());
  return values.get(key) as Value;
}

/** For one download or update. It visits each service once, however many members ask. */
export function providersFor(caller: Caller): (service: Service) => Promise<Provider> {
  const visits = new Map<string, Promise<Provider>>();
  return (service) =>
    kept(visits, keyOf(service), async () => (await kept(clients, keyOf(service), () => connect(service)))(caller));
}
