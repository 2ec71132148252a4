/** The codes and fields of messages about scans and tests of power. */
export interface ScanMessages {
  'not-for-scan': { key: string };
  'too-few-to-scan': { bars: number; needed: number };
  'too-short-for-power': { days: number; needed: number };
  'power-costs-assumed': object;
  'power-ignores-columns': { columns: string[] };
  'picked-on-test-bars': { formula: string; until: string; begins: string; setting: 'testFrom' | 'split' };
  'rule-from-scan': { until: string };
}
