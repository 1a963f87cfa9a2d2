// The native memory of each type in `nativeStateTypes`: the growth of the resident size outside the JavaScript heap,
// per used instance, in a fresh process.
import { getHeapStatistics } from "node:v8";
import { runScript } from "../test/support/child.js";
import { createArray } from "../test/support/values.js";
import { formatNumber, printTable } from "./results.js";

const FLAGS = ["--expose-gc", "--single-threaded-gc", "--max-semi-space-size=1"];
const [MIN_INSTANCE_COUNT, MAX_INSTANCE_COUNT] = [4000, 100_000];
const MAX_BUILD_MS = 1500;
const BATCH_SIZE = 500;
const TEXT = "A sentence of typical length. And another one.";

const createUsed = (instance, use) => {
  use(instance);
  return instance;
};
const segmenter = new Intl.Segmenter("en", { granularity: "word" });
const factories = {
  Collator: () => createUsed(new Intl.Collator("en"), (collator) => collator.compare("é", "b")),
  DateTimeFormat: () => createUsed(new Intl.DateTimeFormat("en"), (format) => format.format(0)),
  DisplayNames: () => createUsed(new Intl.DisplayNames("en", { type: "region" }), (names) => names.of("FR")),
  DurationFormat: () => createUsed(new Intl.DurationFormat("en"), (format) => format.format({ hours: 1 })),
  ListFormat: () => createUsed(new Intl.ListFormat("en"), (format) => format.format(["a", "b"])),
  Locale: () => new Intl.Locale("en-US"),
  NumberFormat: () =>
    createUsed(new Intl.NumberFormat("en"), (format) => {
      // ICU compiles a formatter at its third use.
      for (let value = 0; value < 4; value++) format.format(value + 0.5);
    }),
  PluralRules: () => createUsed(new Intl.PluralRules("en"), (rules) => rules.select(2)),
  RelativeTimeFormat: () => createUsed(new Intl.RelativeTimeFormat("en"), (format) => format.format(2, "day")),
  Segmenter: () => new Intl.Segmenter("en", { granularity: "word" }),
  Segments: () => createUsed(segmenter.segment(TEXT), (segments) => segments.containing(3)),
  SegmentIterator: () => createUsed(segmenter.segment(TEXT)[Symbol.iterator](), (iterator) => iterator.next()),
  Duration: () => new Temporal.Duration(0, 0, 0, 1),
  Instant: () => new Temporal.Instant(1n),
  PlainDate: () => new Temporal.PlainDate(2026, 1, 2),
  PlainDateTime: () => new Temporal.PlainDateTime(2026, 1, 2, 3),
  PlainMonthDay: () => new Temporal.PlainMonthDay(1, 2),
  PlainTime: () => new Temporal.PlainTime(1, 2),
  PlainYearMonth: () => new Temporal.PlainYearMonth(2026, 1),
  ZonedDateTime: () => new Temporal.ZonedDateTime(1n, "Europe/Paris"),
};

function measureNativeBytes() {
  gc();
  return process.memoryUsage.rss() - getHeapStatistics().total_physical_size;
}

function measureBytesPerInstance(createInstance) {
  const instances = [];
  const addBatch = () => instances.push(...createArray(BATCH_SIZE, createInstance));
  // The first batch loads the locale's data, which all instances share.
  addBatch();
  const previousBytes = measureNativeBytes();
  const deadlineMs = performance.now() + MAX_BUILD_MS;
  do addBatch();
  while (instances.length < (performance.now() < deadlineMs ? MAX_INSTANCE_COUNT : MIN_INSTANCE_COUNT));
  return (measureNativeBytes() - previousBytes) / (instances.length - BATCH_SIZE);
}

function measureInChild(type) {
  return [type, formatNumber(runScript(new URL(import.meta.url), { flags: FLAGS, args: [type] }))];
}

const [type] = process.argv.slice(2);
if (type) console.log(JSON.stringify(measureBytesPerInstance(factories[type])));
else printTable(["Type", "Native bytes"], Object.keys(factories).map(measureInChild));
