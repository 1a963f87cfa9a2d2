import { host } from "#host";
import type { Engine } from "../../host/host.js";
import { isIndex } from "../../read/array-keys.js";
import { ACCESSOR } from "../../read/slots.js";
import type { ClassInfo, Layout } from "../layout.js";
import { computeInstanceSize } from "./instance-size.js";
import { PrimitiveSizer } from "./primitives.js";
import { V8Sizer } from "./sizer.js";
import { V8Sizes } from "./sizes.js";

/** The layout of one V8 heap. */
function createV8Layout(engine: Engine, sizes: V8Sizes): Layout {
  const unsharedSizer = new PrimitiveSizer(sizes, { claimBytes: (_token, bytes) => bytes });
  const isPointer = (value: unknown): boolean =>
    typeof value === "number"
      ? !sizes.isSmi(value)
      : value !== null && value !== undefined && value !== ACCESSOR && typeof value !== "boolean";
  return Object.freeze<Layout>({
    name: `V8 ${engine.v8Major}, ${sizes.slot}-byte slots`,
    hasHiddenState: true,
    createSizer: (pool) => new V8Sizer(sizes, pool),
    getPrimitiveInfo: (value): ClassInfo => ({ shellSize: unsharedSizer.computeSize(value), pointerFields: [] }),
    getClassInfo(descriptor, { keys, values, count }): ClassInfo {
      const namedSlots = keys.slice(0, count).flatMap((key, slot) => (isIndex(key) ? [] : [slot]));
      return {
        shellSize: computeInstanceSize(sizes, descriptor, namedSlots.length),
        pointerFields: namedSlots
          .filter((slot) => isPointer(values[slot]))
          .map((slot) => keys[slot] as string | symbol),
      };
    },
  });
}

let hostLayout: Layout | undefined;
let hostSizes: V8Sizes | undefined;

export function getHostSizes(): V8Sizes {
  hostSizes ??= new V8Sizes(host.getEngine());
  return hostSizes;
}

/** The layout of the heap that this code runs on. */
export function getHostLayout(): Layout {
  hostLayout ??= createV8Layout(host.getEngine(), getHostSizes());
  return hostLayout;
}
