import { pathToFileURL } from "node:url";
import { withErrorContext } from "../../errors.js";

/** Runs a module. The value is wrapped, so that an exported promise is measured and not awaited. */
export async function readExport(path: string, name: string | undefined): Promise<{ value: unknown }> {
  const namespace: Record<string, unknown> = await withErrorContext(
    "running it failed",
    () => import(pathToFileURL(path).href),
  );
  const names = Object.keys(namespace);
  if (names.length === 0) throw new Error("exports nothing");
  if (name === undefined) return { value: "default" in namespace ? namespace.default : namespace };
  // Node cannot always detect the names that a CommonJS module exports.
  const owner = [namespace, Object(namespace.default)].find((exports) => Object.hasOwn(exports, name));
  if (!owner) throw new Error(`has no export named ${name}; it has ${names.join(", ")}`);
  return { value: owner[name] };
}
