import { type DescribedRecords, parseClasses } from "../../../layouts/jvm/layout.js";
import { parseSource } from "../../../layouts/jvm/source/parse-source.js";
import { withErrorContext } from "../../errors.js";
import { openSource } from "../../source.js";
import { Content } from "../input/content.js";
import { parseJsonAt, START_POSITION } from "../input/json/syntax-error.js";

/** Reads the file that `--classes` names: source code, or a description in JSON. */
export async function readClassesFile(path: string): Promise<DescribedRecords> {
  const source = await openSource(path, "json");
  return withErrorContext(source.name, async () => {
    if (source.diskBytes === undefined) throw new Error("--classes requires a file, not a pipe");
    let text = "";
    for await (const chunk of new Content(source).readText()) text += chunk;
    if (/\.(scala|sc|java)$/i.test(path)) return parseSource(text, /java$/i.test(path) ? "java" : "scala");
    return parseClasses(await parseJsonAt(text, START_POSITION));
  });
}
