import { describe, expect, test, vi } from 'vitest';
import type { Monitor } from '../../src/contract/events';
import { JobQueue } from '../../src/operations/queue';

const settled = () => new Promise((resolve) => setImmediate(resolve));

/** A queue whose jobs run until the test ends them. */
function queueOf(budget: number) {
  const running = new Map<number, { threads: number; monitor: Monitor; end(value: unknown): void }>();
  const queue = new JobQueue(
    budget,
    ({ id }, threads, monitor) =>
      new Promise((resolve) => running.set(id, { threads, monitor, end: (value) => resolve({ ok: true, value }) })),
    () => {},
  );
  const add = (threads: number | null) =>
    queue.add('resume', { name: `run-${queue.jobs.length}-${running.size}` }, threads);
  const finish = (id: number, value?: unknown) => (running.get(id).end(value), settled());
  return { queue, running, add, finish, statuses: () => queue.jobs.map(({ status }) => status) };
}

describe('the job queue', () => {
  test('shares one budget, and starts long jobs in the order they came', async () => {
    const { add, finish, statuses } = queueOf(4);
    const [first, second] = [add(2), add(1), add(2), add(1)];
    expect(statuses()).toEqual(['running', 'running', 'queued', 'queued']);
    await finish(second.id);
    expect(statuses()).toEqual(['running', 'ended', 'running', 'queued']);
    await finish(first.id);
    expect(statuses()).toEqual(['ended', 'ended', 'running', 'running']);
  });

  test('gives a job that wants more than the budget all of it', () => {
    const { add, running } = queueOf(2);
    expect(running.get(add(16).id).threads).toBe(2);
  });

  test('starts short jobs while training holds every thread, but only a few at once', () => {
    const { add, statuses } = queueOf(2);
    for (const threads of [2, 2, null, null, null]) add(threads);
    expect(statuses()).toEqual(['running', 'queued', 'running', 'running', 'queued']);
  });

  test('keeps the curve and the latest diagnoses between reports', () => {
    const { add, running } = queueOf(1);
    const job = add(1);
    const { report } = running.get(job.id).monitor;
    const point = (step: number) => ({ step, reward: 0, entropy: 1, validationProfit: null, stepsPerSecond: 1 });
    const diagnoses = [{ fault: 'churning' as const, finding: 'f', advice: 'a' }];
    report({ stage: 'Training', fraction: 0.1, point: point(1), diagnoses: [] });
    report({ stage: 'Training', fraction: 0.2, point: point(2), diagnoses });
    report({ stage: 'Saving', fraction: null });
    expect(job).toMatchObject({ curve: [point(1), point(2)], diagnoses, progress: { stage: 'Saving' } });
  });

  test('lets a stopped job answer, and holds its threads until it has', async () => {
    const { queue, add, running, finish, statuses } = queueOf(1);
    const [job] = [add(1), add(1)];
    queue.stop(job.id);
    expect(running.get(job.id).monitor.signal.aborted).toBe(true);
    expect(statuses()).toEqual(['stopping', 'queued']);
    await finish(job.id, 'best weights');
    expect(job.answer).toEqual({ ok: true, value: 'best weights' });
    expect(statuses()).toEqual(['ended', 'running']);
  });

  test('tells a job that it is paused, and not merely stopped', () => {
    const { queue, add, running } = queueOf(1);
    const job = add(1);
    queue.stop(job.id, 'pause');
    expect([running.get(job.id).monitor.signal.reason, job.stoppedBy]).toEqual(['pause', 'pause']);
  });

  test('applies a new budget to jobs that have yet to start', async () => {
    const { queue, add, running, finish, statuses } = queueOf(4);
    const [first, second] = [add(Infinity), add(Infinity), add(1)];
    queue.setBudget(2);
    await finish(first.id);
    expect([first, second].map(({ id }) => running.get(id).threads)).toEqual([4, 2]);
    expect(statuses()).toEqual(['ended', 'running', 'queued']);
    queue.setBudget(3);
    expect(statuses()).toEqual(['ended', 'running', 'running']);
  });

  test('never runs a job that was stopped while it waited', async () => {
    const { queue, add, running, finish } = queueOf(1);
    const [first, second] = [add(1), add(1)];
    queue.stop(second.id);
    await finish(first.id);
    expect(running.has(second.id)).toBe(false);
    expect(second.answer).toMatchObject({ ok: false, failure: { kind: 'cancelled' } });
  });

  test('on closing, starts nothing more and waits for what is running', async () => {
    const { queue, add, running, finish } = queueOf(2);
    const [first] = [add(1), add(2), add(1)];
    const closed = vi.fn();
    void queue.close().then(closed);
    await settled();
    expect(closed).not.toHaveBeenCalled();
    await finish(first.id);
    expect(closed).toHaveBeenCalled();
    expect([...running.keys()]).toEqual([first.id]);
    expect(() => add(null)).toThrow('Stopped');
  });

  test('does a long job once, though it is asked for twice', async () => {
    const { queue, finish } = queueOf(4);
    const [first, second] = [queue.add('demo', {}, 1), queue.add('demo', {}, 1)];
    expect(second).toBe(first);
    await finish(first.id);
    expect(queue.add('demo', {}, 1)).not.toBe(first);
  });

  test('gives a running or waiting job the new name of what it was given', () => {
    const { queue } = queueOf(1);
    const [begun, waiting] = ['a', 'b'].map((name) => queue.add('train', { name, dataset: 'b', fromModel: 'b' }, 1));
    queue.followRename('dataset', 'b', 'c');
    expect(begun.input).toEqual({ name: 'a', dataset: 'c', fromModel: 'b' });
    expect(waiting.input).toEqual({ name: 'b', dataset: 'c', fromModel: 'b' });
  });

  test('reports a job that could not be started, and goes on', async () => {
    vi.spyOn(console, 'error').mockImplementationOnce(() => {});
    const run = vi.fn().mockRejectedValueOnce(new Error('no process')).mockResolvedValue({ ok: true, value: 1 });
    const queue = new JobQueue(1, run, () => {});
    const [first, second] = [queue.add('demo', {}, 1), queue.add('resume', { name: 'next' }, 1)];
    await settled();
    expect(first.answer).toMatchObject({ failure: { kind: 'fault', message: expect.stringContaining('no process') } });
    expect(second.answer).toEqual({ ok: true, value: 1 });
  });
});
