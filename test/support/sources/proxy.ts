// An HTTP proxy on loopback. It passes on plain requests and tunnels, to loopback alone.
import { createServer, request } from 'node:http';
import { type AddressInfo, connect } from 'node:net';

/** @param credentials as user:password, if it is to ask for them */
export async function startProxy(credentials?: string) {
  /** The host and port of each request or tunnel that it passed on. */
  const passed: string[] = [];
  const wanted = credentials && `Basic ${btoa(credentials)}`;
  const admits = ({ headers }, host: string): boolean =>
    headers['proxy-authorization'] === wanted && /^127\.0\.0\.1:\d+$/.test(host) && passed.push(host) > 0;

  const server = createServer((asked, response) => {
    if (!admits(asked, new URL(String(asked.url)).host)) return void response.writeHead(407).end();
    const onward = request(String(asked.url), { method: asked.method, headers: asked.headers }, (answer) =>
      answer.pipe(response.writeHead(Number(answer.statusCode), answer.headers)),
    );
    asked.pipe(onward.on('error', () => response.writeHead(502).end()));
  });
  server.on('connect', (asked, client) => {
    if (!admits(asked, String(asked.url))) return void client.end('HTTP/1.1 407 Proxy Authentication Required\r\n\r\n');
    const onward = connect(Number(asked.url?.split(':')[1]), '127.0.0.1', () => {
      client.write('HTTP/1.1 200 Connection Established\r\n\r\n');
      client.pipe(onward).pipe(client);
    });
    for (const socket of [client, onward]) socket.on('error', () => [client, onward].forEach((one) => one.destroy()));
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  server.unref();
  return { host: `127.0.0.1:${(server.address() as AddressInfo).port}`, passed };
}
