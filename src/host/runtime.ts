/** Bun and Deno load Node's build too, but their internals differ. */
export const isNode: boolean = !("bun" in process.versions || "deno" in process.versions);
