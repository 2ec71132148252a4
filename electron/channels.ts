export const CHANNELS = {
  call: 'holdout:call',
  admit: 'holdout:admit',
  job: 'holdout:job',
  command: 'holdout:command',
} as const;
