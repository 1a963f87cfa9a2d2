/** A schema's description of one field lies this far from the prototype: `schema.paths.name`. */
const MAX_DEPTH = 3;
/** An object with more keys is a collection, not a description. */
export const MAX_DESCRIPTION_KEYS = 256;

/** Bounds the search from one class, which every traversal repeats. */
const MAX_SEARCHED_OBJECTS = 4096;

/** How to read objects, which are JavaScript references or heap addresses. */
export interface ClassDataAccess<Reference> {
  /** The values of enumerable named properties that are objects and not functions. Empty for a collection. */
  listChildren(object: Reference): readonly Reference[];
  inheritsFrom(object: Reference, prototype: Reference): boolean;
  /** Excludes an object from the value. False if it is counted already. */
  exclude(object: Reference): boolean;
}

/**
 * Excludes what a class holds in its static fields or on its prototype, which is shared like the class although
 * instances may refer to it. Only named fields are followed, so a registry is excluded but its members are not.
 * Instances of the class itself still count, as in a singleton or a pool.
 * @param owner The class or its prototype.
 */
export function excludeClassData<Reference>(
  access: ClassDataAccess<Reference>,
  owner: Reference,
  prototype: Reference,
): void {
  const depths = new Map([[owner, 0]]);
  for (const [object, depth] of depths) {
    if (depth === MAX_DEPTH || depths.size > MAX_SEARCHED_OBJECTS) return;
    for (const child of access.listChildren(object)) {
      if (!depths.has(child) && !access.inheritsFrom(child, prototype) && access.exclude(child))
        depths.set(child, depth + 1);
    }
  }
}
