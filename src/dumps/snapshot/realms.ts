import { NONE, type Snapshot } from "./snapshot.js";

export interface Realm {
  readonly context: number;
  readonly global: number;
  readonly name: string;
}

const ORIGIN = / \/ ([\w-]+:\/\/[^/?# ]{1,100})/;

/**
 * Returns the main realm and, in a browser, those of other frames and of extensions. A `vm` context is omitted, so that
 * it is listed under its retainer.
 */
export function findNamedRealms(snapshot: Snapshot, contexts: Iterable<number>): Realm[] {
  const { firstEdge } = snapshot.nodes;
  const all = Array.from(contexts, (context) => {
    const global = Math.max(snapshot.findChild(context, "global_object"), snapshot.findChild(context, "extension"));
    const proxy = snapshot.findChild(context, "global_proxy_object");
    const isNode = snapshot.findProperty(global, "process") !== NONE;
    const isPage = proxy !== NONE && snapshot.getKind(proxy) === "native";
    return { context, global, rank: Number(isNode || isPage), size: firstEdge[global + 1] - firstEdge[global] };
  });
  return all
    .filter(({ global }) => global !== NONE)
    .sort((a, b) => b.rank - a.rank || b.size - a.size)
    .flatMap(({ context, global }, index) => {
      if (index === 0) return { context, global, name: "globalThis" };
      const origin = ORIGIN.exec(snapshot.getName(global))?.[1];
      return origin === undefined ? [] : { context, global, name: `(window of ${origin})` };
    });
}
