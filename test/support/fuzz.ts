/** The same few cases in every test run; FUZZ_RUNS and FUZZ_SEED ask for more, or for others. */
export const fuzzing = (runs: number) => ({
  numRuns: Number(process.env.FUZZ_RUNS ?? runs),
  seed: Number(process.env.FUZZ_SEED ?? 1),
});
