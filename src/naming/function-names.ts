// How a Report names a function, from a live value and from a snapshot alike: `onConfig (app.js:12:7)`.
import { truncateName } from "../read/path-segments.js";

/** Names each script by as little of its path as distinguishes it from the others. The name is empty without a file. */
export function shortenScriptUrls(urls: Iterable<string>): Map<string, string> {
  const names = new Map<string, string>();
  const assignNames = (scripts: readonly { url: string; parts: string[] }[], partCount: number): void => {
    for (const [name, group] of Map.groupBy(scripts, ({ parts }) => joinLastParts(parts, partCount))) {
      const isAmbiguous = new Set(group.map(({ parts }) => parts.join("/"))).size > 1;
      if (isAmbiguous) assignNames(group, partCount + 1);
      else for (const { url } of group) names.set(url, truncateName(name));
    }
  };
  assignNames(
    Array.from(new Set(urls), (url) => ({ url, parts: splitUrl(url) })),
    1,
  );
  return names;
}

/** @param line From 1, as `column` is; 0 if it is not known. */
export function formatFunctionDetail(name: string, file: string, line: number, column: number): string {
  const location = file && (line > 0 ? `(${file}:${line}:${column})` : `(${file})`);
  return name && location ? `${truncateName(name)} ${location}` : truncateName(name) || location;
}

function splitUrl(url: string): string[] {
  if (url.startsWith("node:")) return [url];
  return url.startsWith("data:") ? ["(module)"] : url.split(/[?#]/, 1)[0].split(/[\\/]/);
}

/** From the package on, or else the last part of the path, with `partCount - 1` more parts before that. */
function joinLastParts(parts: readonly string[], partCount: number): string {
  const start = parts.lastIndexOf("node_modules") + 1 || parts.length - 1;
  return parts.slice(Math.max(0, start - partCount + 1)).join("/");
}
