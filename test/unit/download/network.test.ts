import { createServer } from 'node:http';
import { createServer as createTcpServer, type AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { afterEach, expect, test, vi } from 'vitest';
import { fetchByProxy, useSystemProxy } from '../../../src/ingest/download/network';
import { MockBinance } from '../../support/sources/exchanges';
import { startProxy } from '../../support/sources/proxy';
import { serving } from '../../support/sources/stored';

afterEach(() => {
  vi.unstubAllEnvs();
  useSystemProxy(undefined);
});

async function hostOf(server) {
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  return `127.0.0.1:${(server.unref().address() as AddressInfo).port}`;
}

const echo = () =>
  hostOf(
    createServer(async (request, response) =>
      response.end([request.method, request.url, request.headers.authorization, await text(request)].join(' ')),
    ),
  );

const failureOf = (promise) =>
  promise.then(
    () => expect.unreachable(),
    (error) => error,
  );

test('a POST goes through the proxy of the environment, with its password, unless NO_PROXY names the host', async () => {
  const [host, proxy] = [await echo(), await startProxy('me:p@ss')];
  const post = async () => (await fetchByProxy(`http://a:b@${host}/hook`, { method: 'POST', body: 'long' })).text();
  vi.stubEnv('HTTP_PROXY', `http://me:p%40ss@${proxy.host}`);
  expect(await post()).toBe(`POST /hook Basic ${btoa('a:b')} long`);
  expect(proxy.passed).toEqual([host]);

  vi.stubEnv('NO_PROXY', '127.0.0.1');
  await post();
  expect(proxy.passed).toHaveLength(1);
});

test('HTTPS is tunnelled, so the proxy learns only the host', async () => {
  const received: Buffer[] = [];
  const host = await hostOf(
    createTcpServer((socket) => socket.once('data', (data) => received.push(data) && socket.destroy())),
  );
  const proxy = await startProxy();
  vi.stubEnv('HTTPS_PROXY', proxy.host);
  await failureOf(fetchByProxy(`https://${host}/secret`));
  expect(proxy.passed).toEqual([host]);
  const TLS_HANDSHAKE = 22;
  expect(received[0][0]).toBe(TLS_HANDSHAKE);
});

test("the system's proxy is told only the origin, and the environment comes before it", async () => {
  const [host, system, own] = [await echo(), await startProxy(), await startProxy()];
  const resolver = vi.fn(async () => `PROXY ${system.host}; DIRECT`);
  useSystemProxy(resolver);
  await fetchByProxy(`http://${host}/secret?token=1`);
  expect(resolver.mock.calls).toEqual([[`http://${host}`]]);
  vi.stubEnv('ALL_PROXY', own.host);
  await fetchByProxy(`http://${host}/`);
  expect([system.passed, own.passed]).toEqual([[host], [host]]);
});

test('a proxy that cannot be used, or that refuses, is never gone round', async () => {
  const mock = await serving(new MockBinance());
  const proxy = await startProxy('me:right');
  useSystemProxy(async () => `SOCKS ${proxy.host}`);
  expect((await failureOf(fetchByProxy(mock.address))).reason.code).toBe('proxy-unusable');
  vi.stubEnv('ALL_PROXY', `ftp://${proxy.host}`);
  expect((await failureOf(fetchByProxy(mock.address))).reason.code).toBe('proxy-unusable');
  vi.stubEnv('ALL_PROXY', `http://me:wrong@${proxy.host}`);
  for (const address of [mock.address, mock.address.replace('http', 'https')])
    expect((await failureOf(fetchByProxy(address))).reason.fields.problem).toBe('proxy');
  expect(mock.requests).toEqual([]);
});

test('each failure has its kind, and none holds the address', async () => {
  const mock = await serving(new MockBinance());
  const closed = createTcpServer();
  const deaf = await hostOf(closed);
  closed.close();
  mock.fail(/secret/, 'hang', 'cut');
  const failures = [
    await failureOf(fetchByProxy(`${mock.address}/secret`, { timeoutMs: 1000 })),
    await failureOf(fetchByProxy(`${mock.address}/secret`)),
    await failureOf(fetchByProxy(`http://${deaf}/secret`)),
    await failureOf(fetchByProxy('secret')),
    await failureOf(fetchByProxy('file:///secret')),
  ];
  expect(failures.map(({ reason }) => reason.fields.problem)).toEqual([
    'timeout',
    'cut',
    'refused',
    'bad-address',
    'bad-address',
  ]);
  for (const { reason, message, stack, cause } of failures)
    expect(JSON.stringify([reason, message, stack, cause])).not.toMatch(/secret|127\.0/);
});

test('a signal stops it, and a redirect is not followed', async () => {
  const mock = await serving(new MockBinance());
  const stopper = new AbortController();
  mock.onRequest = () => (stopper.abort(), 'hang');
  expect((await failureOf(fetchByProxy(mock.address, { signal: stopper.signal }))).reason.code).toBe('cancelled');
  mock.fail(/./, { status: 302, headers: { location: `${mock.address}/api/v3/time` }, body: '' });
  expect((await fetchByProxy(mock.address)).status).toBe(302);
  expect(mock.requests).toHaveLength(2);
});
