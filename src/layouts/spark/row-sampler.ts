import { type DataType, isFixedWidth, isWideDecimal } from "./data-type.js";
import { computeLz4Size } from "./lz4.js";
import { computeVariableSize, getElementWidth, getNullBitmapSize, WORD_BYTES } from "./unsafe-row.js";
import { getStructValues, type Row, toStoredInteger, toText } from "./values.js";

/** The default of `spark.io.compression.lz4.blockSize`. */
const BLOCK_BYTES = 2 ** 15;
/** The interval between samples is this fraction of the bytes so far, so that their number grows logarithmically. */
const INTERVAL_FRACTION = 1 / 8;
/** Precedes each row in a task's result (`getByteArrayRdd` in sql/execution/SparkPlan.scala). */
const LENGTH_BYTES = 4;
const ENCODER = new TextEncoder();

/** Estimates the size of the rows as LZ4-compressed task results, by serializing and compressing sample blocks. */
export class RowSampler {
  /** Estimated totals for all rows so far. */
  compressedBytes = 0;
  /** The values that are objects once the rows are deserialized, including the rows. */
  objectCount = 0;
  readonly #block = new Uint8Array(BLOCK_BYTES + WORD_BYTES);
  readonly #view = new DataView(this.#block.buffer);
  #offset = 0;
  #blockObjectCount = 0;
  #blockRowBytes = 0;
  #totalBytes = 0;
  /** The bytes of the rows that the current block represents. */
  #intervalBytes = 0;

  constructor(private readonly type: DataType) {}

  add(row: Row, rowBytes: number): void {
    const isFull = this.#offset >= BLOCK_BYTES;
    if (isFull && this.#intervalBytes >= this.#totalBytes * INTERVAL_FRACTION) this.flush();
    if (this.#offset < BLOCK_BYTES) {
      this.#view.setInt32(this.#offset, rowBytes);
      this.#offset += LENGTH_BYTES;
      this.#writeVariable(row, this.type);
      this.#blockRowBytes += LENGTH_BYTES + rowBytes;
    }
    this.#totalBytes += LENGTH_BYTES + rowBytes;
    this.#intervalBytes += LENGTH_BYTES + rowBytes;
  }

  /** Extrapolates the current block to its interval. */
  flush(): void {
    if (this.#offset === 0) return;
    const block = this.#block.subarray(0, Math.min(this.#offset, BLOCK_BYTES));
    this.compressedBytes += Math.round((this.#intervalBytes * computeLz4Size(block)) / block.length);
    this.objectCount += Math.round((this.#intervalBytes * this.#blockObjectCount) / this.#blockRowBytes);
    this.#block.fill(0);
    this.#offset = this.#intervalBytes = this.#blockObjectCount = this.#blockRowBytes = 0;
  }

  #writeVariable(value: unknown, type: DataType): void {
    const { key, item, fields } = type;
    this.#blockObjectCount++;
    if (fields) {
      const types = [...fields.values()];
      this.#writeValues(getStructValues(value, fields), (index) => types[index], WORD_BYTES);
    } else if (item) {
      const map = value as Map<unknown, unknown>;
      if (key) this.#writeArray([...map.keys()], key);
      this.#writeArray(key ? [...map.values()] : Object.values(value as object), item);
    } else {
      const end = this.#offset + WORD_BYTES * Math.ceil(computeVariableSize(value, type) / WORD_BYTES);
      const target = this.#block.subarray(this.#offset, end);
      if (isWideDecimal(type)) this.#writeSlot(toStoredInteger(value, type), WORD_BYTES);
      else if (value instanceof Uint8Array) target.set(value.subarray(0, target.length));
      else if (type.kind === "binary") target.set(decodeBase64(value as string).subarray(0, target.length));
      else ENCODER.encodeInto(toText(value), target);
      this.#offset = end;
    }
  }

  #writeArray(values: readonly unknown[], item: DataType): void {
    this.#writeSlot(BigInt(values.length), WORD_BYTES);
    if (isFixedWidth(item)) this.#blockObjectCount += values.length;
    this.#writeValues(values, () => item, getElementWidth(item));
  }

  /** Writes a null bitmap, a slot of `width` bytes for each value, and then the variable-length data. */
  #writeValues(values: readonly unknown[], getType: (index: number) => DataType, width: number): void {
    const start = this.#offset;
    this.#offset += getNullBitmapSize(values.length);
    let dataOffset = this.#offset - start + width * values.length;
    for (const [index, value] of values.entries()) {
      const type = getType(index);
      let slot = 0n;
      if (value === null || value === undefined) this.#block[start + (index >> 3)] |= 1 << (index & 7);
      else if (isFixedWidth(type)) slot = toSlotBits(value, type);
      else {
        const bytes = computeVariableSize(value, type);
        slot = (BigInt(dataOffset) << 32n) | BigInt(bytes);
        dataOffset += WORD_BYTES * Math.ceil(bytes / WORD_BYTES);
      }
      this.#writeSlot(slot, width);
    }
    for (const [index, value] of values.entries()) {
      const type = getType(index);
      if (value !== null && value !== undefined && !isFixedWidth(type)) this.#writeVariable(value, type);
    }
  }

  #writeSlot(bits: bigint, width: number): void {
    if (this.#offset < BLOCK_BYTES) this.#view.setBigUint64(this.#offset, BigInt.asUintN(8 * width, bits), true);
    this.#offset += width;
  }
}

function toSlotBits(value: unknown, type: DataType): bigint {
  if (type.kind === "double") return new BigUint64Array(Float64Array.of(Number(value)).buffer)[0];
  if (type.kind === "float") return BigInt(new Uint32Array(Float32Array.of(Number(value)).buffer)[0]);
  return toStoredInteger(value, type);
}

/** Invalid characters are skipped, since only the entropy matters. */
function decodeBase64(text: string): Uint8Array {
  return Uint8Array.fromBase64(text.replace(/[^A-Za-z\d+/]/g, ""), { lastChunkHandling: "stop-before-partial" });
}
