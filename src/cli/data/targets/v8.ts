import { broadcastSize, explain } from "../../../index.js";
import { getCloneLayout } from "../../../layouts/clone/layout.js";
import type { Report } from "../../../report/report.js";
import { ChunkedEstimator } from "../../../streaming/chunked-estimator.js";
import { createV8ChunkTarget } from "../../../streaming/v8-target.js";
import { type CommandOptions, needsWholeValue } from "../../options.js";
import {
  type ChunkEstimator,
  computeBroadcastSize,
  createWholeValueEstimator,
  type Target,
  type TargetResult,
} from "./target.js";

export function createV8Target(options: CommandOptions): Target {
  const { copies, budget: budgetMs, exact, path, waste } = options;
  const isWhole = needsWholeValue(options);
  const estimateValue = async (value: unknown, plain: boolean): Promise<TargetResult> => ({
    report: exact ? await measureExactly(value, options) : explain(value, { budgetMs, plain, path, waste }),
    broadcast: copies === undefined ? undefined : broadcastSize(value, { copies, plain }),
  });
  return {
    name: `Node ${process.versions.node}`,
    maySplit: () => !isWhole,
    getValue: ({ value }) => value,
    createEstimator: () => (isWhole ? createWholeValueEstimator(estimateValue) : createChunkEstimator(copies)),
    estimateValue,
  };
}

/** Omits `keptBy`, because the only retainer is this command. */
async function measureExactly(value: unknown, { path, waste }: CommandOptions): Promise<Report> {
  const { measure } = await import("../../../dumps/index.js");
  return { ...(await measure(value, { path, waste })), keptBy: undefined };
}

function createChunkEstimator(copies: number | undefined): ChunkEstimator {
  const estimator = new ChunkedEstimator(createV8ChunkTarget(), "report");
  const cloneEstimator =
    copies === undefined ? undefined : new ChunkedEstimator(createV8ChunkTarget(getCloneLayout()), "bytes");
  return {
    add(chunk) {
      estimator.add(chunk);
      cloneEstimator?.add(chunk);
    },
    getResult: () => ({
      report: estimator.buildReport(),
      broadcast: cloneEstimator && computeBroadcastSize(copies, cloneEstimator.computeBytes()),
    }),
  };
}
