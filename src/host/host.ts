/** The operations that standard JavaScript lacks. Export conditions choose between Node's host and the browser's. */
export interface Host {
  getEngine(): Engine;
  isProxy(object: object): boolean;
  /** The kind of a built-in whose prototype was replaced, or else "object". */
  getInternalKind(object: object): "map" | "set" | "arrayBuffer" | "object";
  /** Whether a string is stored with one byte per character. Undefined where the engine does not tell. */
  isOneByteString(text: string): boolean | undefined;
  /** The heap and the memory outside it that this thread's objects hold. Infinity where that is not known. */
  getUsedBytes(): number;
  /** In milliseconds. */
  now(): number;
  /** Resolves after pending timers and I/O have run. */
  yieldToEventLoop(): Promise<void>;
}

export interface Engine {
  readonly v8Major: number;
  readonly pointerCompression: boolean;
}
