const FIELD_TYPES = ["boolean", "byte", "char", "short", "int", "float", "long", "double", "Object", "Object", "int[]"];

export function formatJavaClass({ name, extends: parent = "Object", fields }) {
  const members = Object.entries(fields).map(([field, type]) => `public ${type} ${field};`);
  return `public static class ${name} extends ${parent} { ${members.join(" ")} }`;
}

/** A Lehmer generator. fast-check's output may change between versions, which would invalidate the fixture. */
export function createRandom(seed) {
  let state = seed;
  return (bound) => {
    state = (state * 48271) % 2147483647;
    return state % bound;
  };
}

/** Generates small classes in long inheritance chains, which exercises gap filling. */
export function generateRandomClasses(seed, count) {
  const nextInt = createRandom(seed);
  let fieldCount = 0;
  return Array.from({ length: count }, (_, index) => {
    const generateField = () => [`f${(fieldCount++).toString(36)}_`, FIELD_TYPES[nextInt(FIELD_TYPES.length)]];
    const fields = Object.fromEntries(Array.from({ length: nextInt(nextInt(4) === 0 ? 9 : 4) }, generateField));
    const hasParent = index % 6 > 0;
    return {
      name: `R${index}`,
      extends: hasParent ? `R${index - 1 - nextInt(Math.min(index % 6, 2))}` : undefined,
      fields,
    };
  });
}
