import type { Dataset } from '../../contract/datasets';
import type { ScanResult } from '../../contract/scan';
import { logScannedRule } from '../../workspace/scanned-rules';

/** Notes where a scan chose its rules, before they are shown. A scan is no result, so a read-only disk does not withhold it. */
export async function noteRules(workspace: string, dataset: Dataset, { findings, range }: ScanResult): Promise<void> {
  await Promise.all(findings.map(({ rule }) => logScannedRule(workspace, dataset, rule, range))).catch((error) =>
    error.syscall ? null : Promise.reject(error),
  );
}
