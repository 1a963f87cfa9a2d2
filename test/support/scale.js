/** It may only enlarge the input, the run count or the parameter grid of a test that also runs without it. */
export const isLarge = Boolean(process.env.HEAPWEIGHT_LARGE);

/** Returns the run count of a property test: `largeRunCount` if `isLarge`, and otherwise a third of it. */
export const scaleRunCount = (largeRunCount) => (isLarge ? largeRunCount : Math.ceil(largeRunCount / 3));
