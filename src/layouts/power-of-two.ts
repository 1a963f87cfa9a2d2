/** Returns the smallest power of two that is at least `min` and at least `minPower`, itself a power of two. */
export function ceilToPowerOfTwo(min: number, minPower = 1): number {
  let power = minPower;
  while (power < min) power *= 2;
  return power;
}
