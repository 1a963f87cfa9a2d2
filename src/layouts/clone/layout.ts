import type { Layout } from "../layout.js";
import { getHostLayout, getHostSizes } from "../v8/layout.js";
import { CloneSizer } from "./sizer.js";

let layout: Layout | undefined;

/** The heap of a worker thread that has been posted the value. */
export function getCloneLayout(): Layout {
  layout ??= { ...getHostLayout(), hasHiddenState: false, createSizer: (pool) => new CloneSizer(getHostSizes(), pool) };
  return layout;
}
