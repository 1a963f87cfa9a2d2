import { IntPairMap } from "../../../collections/int-pair-map.js";
import { ID_BYTES, LENGTH_BYTES, RECORD_HEADER_BYTES } from "./tags.js";

/** Two-byte and three-byte sequences. */
const MULTI_BYTE = /[\xc0-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}/g;
const INITIAL_BYTES: number = 2 ** 17;

/** The VM's symbols by id. They are stored as raw records and decoded lazily, since most are never used. */
export class SymbolTable {
  private bytes: Buffer = Buffer.allocUnsafeSlow(INITIAL_BYTES);
  private end = 0;
  private count = 0;
  /** The index is built at the first lookup, when its size is known. */
  private indexedEnd = 0;
  /** The offset of each record's body in `bytes`, by id. */
  private readonly starts = new IntPairMap();
  /** Memoizes `decode` by offset, since field names repeat. */
  private readonly decoded = new Map<number, string>();

  /** Appends `count` complete UTF8 records. */
  add(records: Buffer, count: number): void {
    if (this.end + records.length > this.bytes.length) {
      const enlarged = Buffer.allocUnsafeSlow(4 * (this.end + records.length));
      this.bytes.copy(enlarged, 0, 0, this.end);
      this.bytes = enlarged;
    }
    this.end += records.copy(this.bytes, this.end);
    this.count += count;
  }

  get(id: number | undefined): string | undefined {
    return id === undefined ? undefined : this.getByHalves(Math.floor(id / 2 ** 32) | 0, id | 0);
  }

  getByHalves(high: number, low: number): string | undefined {
    if (this.indexedEnd < this.end) this.buildIndex();
    const offset = this.starts.get(high, low);
    return offset === 0 ? undefined : this.decoded.getOrInsertComputed(offset, () => this.decode(offset));
  }

  private buildIndex(): void {
    const { starts, end } = this;
    const view = new DataView(this.bytes.buffer);
    const first = this.indexedEnd + RECORD_HEADER_BYTES;
    this.indexedEnd = end;
    starts.reserve(this.count);
    for (let offset = first; offset < end; offset += view.getInt32(offset - LENGTH_BYTES) + RECORD_HEADER_BYTES) {
      starts.add(view.getInt32(offset), view.getInt32(offset + 4), offset);
    }
  }

  private decode(offset: number): string {
    const end = offset + this.bytes.readInt32BE(offset - LENGTH_BYTES);
    return this.bytes.toString("latin1", offset + ID_BYTES, end).replace(MULTI_BYTE, decodeCodeUnit);
  }
}

/** Modified UTF-8 (JVMS 4.4.7) encodes UTF-16 code units, including surrogates and NUL, unlike standard UTF-8. */
function decodeCodeUnit(sequence: string): string {
  const [first, ...rest] = Buffer.from(sequence, "latin1");
  return String.fromCharCode(rest.reduce((unit, byte) => (unit << 6) | (byte & 0x3f), first & (0x3f >> rest.length)));
}
