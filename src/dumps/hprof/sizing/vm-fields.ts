// The fields and padding that HotSpot adds to some JDK classes, and omits from a dump.
import type { FieldType, Jdk } from "../../../layouts/jvm/vm.js";
import type { DumpedClass } from "../records/classes.js";

type ByJdk<Value> = Readonly<Partial<Record<Jdk | "all", Value>>>;

/** The `*_INJECTED_FIELDS` of javaClasses.hpp. A native pointer takes a `long`. */
const INJECTED: ReadonlyMap<string, ByJdk<readonly FieldType[]>> = new Map<string, ByJdk<readonly FieldType[]>>([
  [
    "java.lang.Class",
    {
      all: ["long", "long", "int", "int", "ref", "ref", "ref"],
      25: ["long", "long", "int", "int", "ref", "ref"],
    },
  ],
  ["java.lang.ClassLoader", { all: ["long"] }],
  ["java.lang.InternalError", { 8: [], 11: [], all: ["boolean"] }],
  ["java.lang.Module", { all: ["long"] }],
  ["java.lang.StackFrameInfo", { all: ["short"] }],
  ["java.lang.String", { 8: [], 11: [], all: ["byte"] }],
  ["java.lang.Thread", { 21: ["long", "int", "boolean", "short"], 25: ["long", "int", "boolean", "short"] }],
  ["java.lang.VirtualThread", { 25: ["long"] }],
  ["java.lang.invoke.CallSite", { 8: [], all: ["long", "long"] }],
  ["java.lang.invoke.MemberName", { 8: ["ref", "long", "long"], all: ["long"] }],
  ["java.lang.invoke.MethodHandleNatives$CallSiteContext", { 11: ["long"], all: ["long", "long"] }],
  ["java.lang.invoke.ResolvedMethodName", { all: ["long", "ref"], 25: ["long"] }],
  ["jdk.internal.vm.StackChunk", { 21: ["ref", "byte", "long", "int"], all: ["ref", "byte", "long", "int", "byte"] }],
]);

export interface Contention {
  /** Whether the class itself is `@Contended`. */
  readonly isOnClass: boolean;
  /** The names in each group of `@Contended` fields. */
  readonly groups: readonly (readonly string[])[];
}

const ON_CLASS: Contention = { isOnClass: true, groups: [] };
const createContention = (names: string, isOnClass = false): Contention => ({ isOnClass, groups: [names.split(" ")] });
const RANDOM_SEEDS = createContention("threadLocalRandomSeed threadLocalRandomProbe threadLocalRandomSecondarySeed");

/** By default, `@Contended` applies only to JDK classes. */
const CONTENDED: ReadonlyMap<string, ByJdk<Contention>> = new Map<string, ByJdk<Contention>>([
  ["java.lang.Thread", { 8: RANDOM_SEEDS, 11: RANDOM_SEEDS, 17: RANDOM_SEEDS }],
  ["java.util.concurrent.ConcurrentHashMap$CounterCell", { all: ON_CLASS }],
  ["java.util.concurrent.Exchanger$Node", { 8: ON_CLASS, 11: ON_CLASS, 17: ON_CLASS, 21: ON_CLASS }],
  ["java.util.concurrent.Exchanger$Slot", { 25: ON_CLASS }],
  [
    "java.util.concurrent.ForkJoinPool",
    { 8: ON_CLASS, 11: createContention("ctl"), 17: createContention("ctl"), all: createContention("ctl parallelism") },
  ],
  [
    "java.util.concurrent.ForkJoinPool$WorkQueue",
    {
      8: ON_CLASS,
      11: ON_CLASS,
      17: createContention("top source nsteals"),
      21: createContention("top access phase source nsteals"),
      25: createContention("top phase stackPred source nsteals parking"),
    },
  ],
  ["java.util.concurrent.SubmissionPublisher$BufferedSubscription", { all: createContention("demand waiting", true) }],
  ["java.util.concurrent.atomic.Striped64$Cell", { all: ON_CLASS }],
]);

export function getInjectedFields({ name, fields }: DumpedClass, jdk: Jdk): readonly FieldType[] {
  // These fields moved from `CallSiteContext` to `CallSite`, including in an update of JDK 21.
  if (name === "java.lang.invoke.CallSite" && fields.some((field) => field.name === "context")) return [];
  return selectForJdk(INJECTED.get(name), jdk) ?? [];
}

export function getContendedGroups(className: string, jdk: Jdk): Contention {
  return selectForJdk(CONTENDED.get(className), jdk) ?? { isOnClass: false, groups: [] };
}

function selectForJdk<Value>(byJdk: ByJdk<Value> | undefined, jdk: Jdk): Value | undefined {
  return byJdk?.[jdk] ?? byJdk?.all;
}
