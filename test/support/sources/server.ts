// A source on loopback, with a clock of its own, bars for as long as that runs, and faults that a test can order.
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';

export interface Answer {
  status?: number;
  headers?: Record<string, string>;
  /** Sent as JSON, unless it is text. */
  body: unknown;
}

/** What a request gets in place of its proper answer. `hang` sends nothing, and `cut` half of the body. */
export type Fault = 'hang' | 'cut' | Answer | ((proper: Answer) => Answer);

export abstract class MockSource {
  /** In milliseconds. It stands still until a test moves it. */
  now = Date.parse('2024-03-10T12:00:30Z');
  address = '';
  readonly requests: URL[] = [];
  /** Called with each request. It may return a fault. */
  onRequest: (url: URL) => Fault | undefined = () => undefined;
  /** A follower's test turns this off, so that the list does not grow. */
  keepsRequests = true;
  private readonly server = createServer((request, response) => this.serve(String(request.url), response));

  protected abstract answer(url: URL): Answer | undefined;

  async start(): Promise<this> {
    await new Promise<void>((resolve) => this.server.listen(0, '127.0.0.1', resolve));
    this.server.unref();
    this.address = `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
    return this;
  }

  close(): void {
    this.server.close();
    this.server.closeAllConnections();
  }

  /** Gives these to the next requests whose path matches, one each. Undefined lets a request pass. */
  fail(path: RegExp, ...faults: (Fault | undefined)[]): void {
    this.onRequest = (url) => (path.test(url.pathname) ? faults.shift() : undefined);
  }

  private serve(path: string, response: ServerResponse): void {
    const url = new URL(path, this.address);
    if (this.keepsRequests) this.requests.push(url);
    const fault = this.onRequest(url);
    if (fault === 'hang') return;
    const proper = this.answer(url) ?? { status: 404, body: '<html>Not Found</html>' };
    const answer = typeof fault === 'function' ? fault(proper) : typeof fault === 'object' ? fault : proper;
    const text = typeof answer.body === 'string' ? answer.body : JSON.stringify(answer.body);
    response.writeHead(answer.status ?? 200, {
      date: new Date(this.now).toUTCString(),
      'content-type': 'application/json',
      'content-length': Buffer.byteLength(text),
      ...answer.headers,
    });
    if (fault === 'cut') response.write(text.slice(0, text.length / 2), () => response.destroy());
    else response.end(text);
  }
}
