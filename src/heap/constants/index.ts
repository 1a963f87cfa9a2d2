import { V8_14_6, type V8Constants } from "./v8-14.6.js";

/** By V8's major and minor version. Layouts do not change within one. */
const TABLES: Readonly<Record<string, V8Constants>> = { "14.6": V8_14_6 };

const runningTable: V8Constants | undefined = TABLES[process.versions.v8.split(".", 2).join(".")];

export const isKnownV8: boolean = runningTable !== undefined;

/** The constants of the running V8. They are unused unless `isKnownV8`. */
export const V8: V8Constants = runningTable ?? V8_14_6;

export const Type: V8Constants["InstanceType"] = V8.InstanceType;
