import type { Rows } from "../../layouts/spark/values.js";
import { ColumnTypes } from "../../tables/columns.js";
import type { Input } from "./input/open.js";
import type { ParsedChunk } from "./input/reader.js";
import type { ChunkEstimator, Target, TargetResult } from "./targets/target.js";

/**
 * Measures an input chunk by chunk. The column types are inferred from the rows so far. If a later row changes them,
 * the rest of that pass only infers the types, and another pass measures the input.
 */
export async function estimateChunks(
  { format, reader, files }: Input,
  { getValue, createEstimator, inference }: Target,
  onChunk: (chunk: ParsedChunk, isFirstPass: boolean) => void,
): Promise<TargetResult> {
  let types: ColumnTypes | undefined;
  let readerVersion: number | undefined;
  for (let isFirstPass = true; ; isFirstPass = false) {
    let estimator: ChunkEstimator | undefined;
    let initialVersion: string | undefined;
    let isStale = false;
    let pendingError: unknown;
    for await (const parsed of reader.readChunks()) {
      onChunk(parsed, isFirstPass);
      const chunk = parsed.rows ? parsed : { ...parsed, value: getValue(parsed) };
      if (inference && (types === undefined || reader.version !== readerVersion))
        types = new ColumnTypes(reader.rowType, inference.inferKind, files.partitionTypes);
      readerVersion = reader.version;
      // A chunk of anything but a root array shows that the input is not a table.
      const isRootArray = chunk.path.length === 0 && Array.isArray(chunk.value);
      types?.observe(isRootArray ? ((chunk.rows ?? chunk.value) as Rows) : [null]);
      if (types && isRootArray && !chunk.rows) inference?.observeText?.(types, chunk);
      const version = `${readerVersion} ${types && inference?.getVersion(types)}`;
      initialVersion ??= version;
      isStale ||= version !== initialVersion;
      if (isStale || pendingError) continue;
      try {
        estimator ??= createEstimator(types);
      } catch (error) {
        // A column that an option names may first appear in a later record.
        if (!format.startsWith("json") || !(error instanceof TypeError)) throw error;
        pendingError = error;
      }
      estimator?.add(chunk);
    }
    if (isStale) continue;
    if (estimator === undefined) throw pendingError;
    return estimator.getResult(files.totalBytes);
  }
}
