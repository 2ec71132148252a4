export const CHANNELS = { call: 'holdout:call', admit: 'holdout:admit', job: 'holdout:job' } as const;
