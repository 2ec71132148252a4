import type { Dataset } from '../../contract/datasets';
import type { ScanResult } from '../../contract/scan';
import { asInput, logScannedRule } from '../../workspace/scanned-rules';

/** Notes where a scan chose its rules and their inputs, before they are shown. A scan is no result, so a read-only disk does not withhold it. */
export async function noteRules(workspace: string, dataset: Dataset, { findings, range }: ScanResult): Promise<void> {
  const chosen = new Set(findings.flatMap(({ rule, formula }) => [rule, asInput(formula)]));
  await Promise.all([...chosen].map((one) => logScannedRule(workspace, dataset, one, range))).catch((error) =>
    error.syscall ? null : Promise.reject(error),
  );
}
