// Follows the workspace's forward tests while the app is open: each in a process of its own, so that a refit holds up no other.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { type BrowserWindow, Notification } from 'electron';
import type { ForwardEvent } from '../src/contract/forward-events';
import type { Worded } from '../src/contract/messages';
import type { Engine } from './engine';
import { EngineProcess } from './engine-process';
import { bringForward, command } from './window';

/** So often it looks for tests that the command line began, and starts again a follower that died or found its test taken. */
const LOOK_MS = 20_000;

/** Another process has the test, or the user has ended it. */
const ORDINARY_ENDS = ['locked', 'lock-lost', 'forward-stopped', 'not-found'];

function announce(window: BrowserWindow, { test, text }: { test: string; text: string }): void {
  const notification = new Notification({ title: test, body: text });
  notification.on('click', () => {
    if (window.isDestroyed()) return;
    bringForward(window);
    command(window, { type: 'showForward', name: test });
  });
  notification.show();
}

export class Followers {
  readonly #running = new Map<string, { stopper: AbortController; ended: Promise<void> }>();
  /** Why each follower last ended, so that one which fails at every start is told of once. */
  readonly #failures = new Map<string, string>();
  readonly #timer = setInterval(() => void this.sync(), LOOK_MS);
  #isClosed = false;

  constructor(
    private readonly engine: Engine,
    private readonly window: BrowserWindow,
  ) {}

  /** Follows every test of the engine's workspace that is not stopped, and no other. */
  async sync(): Promise<void> {
    const { workspace } = this.engine;
    const answer = existsSync(join(workspace, 'forward')) ? await this.engine.query('listForward', {}) : null;
    if (this.#isClosed || workspace !== this.engine.workspace || answer?.ok === false) return;
    const going = answer?.value.tests.filter(({ stoppedAt, isForeign }) => !stoppedAt && !isForeign) ?? [];
    const wanted = new Map(going.map(({ name }) => [join(workspace, name), name]));
    for (const [key, { stopper }] of this.#running) if (!wanted.has(key)) stopper.abort('stop');
    for (const [key, name] of wanted) {
      if (this.#running.has(key)) continue;
      const stopper = new AbortController();
      const ended = this.#follow(workspace, name, stopper.signal).finally(() => this.#running.delete(key));
      this.#running.set(key, { stopper, ended });
    }
  }

  async #follow(workspace: string, name: string, signal: AbortSignal): Promise<void> {
    const child = new EngineProcess(`Holdout forward test: ${name}`);
    const answer = await child.perform(
      { name: 'runForward', request: { name }, workspace, threads: 1 },
      { signal, report: ({ event }) => event && announce(this.window, event as Worded<ForwardEvent>) },
    );
    await child.end();
    if (answer.ok || signal.aborted || ORDINARY_ENDS.includes(answer.failure.reason.code)) return;
    const { message } = answer.failure;
    if (this.#failures.get(name) === message) return;
    this.#failures.set(name, message);
    console.error(`Following ${name}: ${message}`);
    announce(this.window, { test: name, text: `It was interrupted, and Holdout will try again. ${message}` });
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    clearInterval(this.#timer);
    for (const { stopper } of this.#running.values()) stopper.abort('stop');
    await Promise.all([...this.#running.values()].map(({ ended }) => ended));
  }
}
