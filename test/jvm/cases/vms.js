const BOOLEANS = [true, false];

export const JDKS = [8, 11, 17, 21, 25];

/** Every configuration that `jvm()` accepts. */
export const ALL_VMS = JDKS.flatMap((jdk) =>
  BOOLEANS.flatMap((compressedOops) =>
    (compressedOops || jdk >= 17 ? BOOLEANS : [false]).flatMap((compressedClassPointers) =>
      (jdk === 25 && compressedClassPointers ? [false, true] : [false]).flatMap((compactHeaders) =>
        [8, 16, 32, 64, 128, 256].map((alignment) => ({
          jdk,
          compressedOops,
          compressedClassPointers,
          compactHeaders,
          alignment,
        })),
      ),
    ),
  ),
);

export function formatVmName({ jdk, compressedOops, compressedClassPointers, compactHeaders, alignment = 8 }) {
  const traits = [
    !compressedOops && "wide-oops",
    !compressedClassPointers && "wide-class",
    compactHeaders && "compact",
  ];
  return [`jdk${jdk}`, ...traits.filter(Boolean), `align${alignment}`].join("-");
}
