// Values that one engine or another cannot clone, and values that only look like those.
import { createSecretKey } from "node:crypto";
import * as namespace from "node:path";
import { Script } from "node:vm";

function createDetached(view) {
  const buffer = new ArrayBuffer(8);
  const value = view(buffer);
  structuredClone(buffer, { transfer: [buffer] });
  return value;
}

const withField = (object) => Object.assign(object, { notes: { seen: true } });

export const cloneEdgeCases = {
  "a ReadableStream": () => new ReadableStream(),
  "a WritableStream with a field": () => withField(new WritableStream()),
  "a subclass of TransformStream": () => new (class extends TransformStream {})(),
  "a stream's reader": () => new ReadableStream().getReader(),
  "a MessagePort": () => new MessageChannel().port1,
  "a NumberFormat": () => new Intl.NumberFormat(),
  "a Collator with a field": () => withField(new Intl.Collator()),
  "a Locale": () => new Intl.Locale("en"),
  "a text's segments": () => new Intl.Segmenter().segment("a"),
  "a detached buffer": () => createDetached((buffer) => buffer),
  "a typed array on one": () => createDetached((buffer) => new Float64Array(buffer)),
  "a DataView on one": () => createDetached((buffer) => new DataView(buffer)),
  "an empty typed array": () => new Uint8Array(0),
  "a view past the end of its buffer"() {
    const view = new Uint8Array(new ArrayBuffer(8, { maxByteLength: 8 }), 4, 4);
    view.buffer.resize(2);
    return view;
  },
  "a URL": () => new URL("https://example.org"),
  "a URL with a field": () => withField(new URL("https://example.org")),
  "a program's own Response": () => withField(Object.create({ [Symbol.toStringTag]: "Response" })),
  Headers: () => new Headers(),
  "a Response": () => new Response("text"),
  "a Blob": () => new Blob(["text"]),
  "an AbortController": () => new AbortController(),
  "a FinalizationRegistry": () => new FinalizationRegistry(() => {}),
  arguments: () => Function("return arguments")(1),
  "a boxed symbol": () => Object(Symbol()),
  "a string's iterator": () => "text"[Symbol.iterator](),
  "the matches of a pattern": () => "text".matchAll(/t/g),
  "a module's namespace": () => namespace,
  globalThis: () => globalThis,
  process: () => process,
  Math: () => Math,
  "WebAssembly memory": () => new WebAssembly.Memory({ initial: 1 }),
  "shared WebAssembly memory": () => new WebAssembly.Memory({ initial: 1, maximum: 1, shared: true }),
  "a key": () => createSecretKey(Buffer.alloc(8)),
  "a Script": () => new Script("1"),
  "an object that inherits from Promise.prototype": () => Object.create(Promise.prototype),
  "an object that inherits from Collator.prototype": () => Object.create(Intl.Collator.prototype),
  "an error with a function in a field": () => Object.assign(new Error("failed"), { retry() {} }),
};
