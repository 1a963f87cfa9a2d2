/** Advances the clock by `stepMs()` at each reading. Returns a function that restores it. */
export function mockClock(stepMs) {
  const { uptime } = process;
  let clockMs = 0;
  process.uptime = () => {
    clockMs += stepMs();
    return clockMs / 1000;
  };
  return () => {
    process.uptime = uptime;
  };
}
