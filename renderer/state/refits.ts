import type { Job } from '../../src/contract/jobs';
import type { SourceKind } from '../../src/contract/refitted';
import { jobs } from './jobs.svelte';

export interface RefitSource {
  kind: SourceKind;
  source: string;
}

/** Its latest refit in this launch of the app. */
export const refitOf = ({ kind, source }: RefitSource): Job<'refit'> | undefined =>
  jobs.named('refit').findLast(({ input }) => input.kind === kind && input.source === source);

export function isRefitting(of: RefitSource): boolean {
  const job = refitOf(of);
  return job !== undefined && job.status !== 'ended';
}
