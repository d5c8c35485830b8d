// Text conversion by the platform. Node.js, Bun and Deno have a native Buffer, whose calls cost half as much as the
// standard ones. Elsewhere protobuf-es's encoding hook serves, which is not asked for until it is needed.
import { getTextEncoding } from "@bufbuild/protobuf/wire";

/** The most input that one decoded string can keep alive, besides itself. */
export const WINDOW_SIZE = 1024;

/** Memory, seen as text. */
export interface TextView {
  /** One character for each byte, and perhaps more after them. ASCII is exact. At most {@link WINDOW_SIZE} bytes. */
  latin1Slice(start: number, end: number): string;
  /** Writes UTF-8 into `room` bytes, which are three for each character, and returns how many it took. */
  utf8Write(text: string, start: number, room: number): number;
}

interface Encoding {
  encodeUtf8(text: string): Uint8Array;
  encodeUtf8Into?(text: string, target: Uint8Array): { written: number };
}

interface NativeBuffer {
  readonly prototype: Partial<TextView>;
  from(buffer: ArrayBufferLike, offset: number, length: number): TextView;
}

const { Buffer } = globalThis as { Buffer?: unknown } as { Buffer?: NativeBuffer };
/** A polyfill lacks these methods. */
const native = Buffer?.prototype.latin1Slice && Buffer.prototype.utf8Write ? Buffer : undefined;

export function textView(bytes: Uint8Array): TextView {
  return native?.from(bytes.buffer, bytes.byteOffset, bytes.length) ?? new StandardTextView(bytes);
}

const LOW_BITS = 0x7f7f7f7f;
const window = new Uint8Array(WINDOW_SIZE);
const windowView = new DataView(window.buffer);
/** The first 0, 16, 32… bytes of the window. Making a view would cost a fifth of the call that it is for. */
const windowPrefixes: Uint8Array[] = [];

class StandardTextView implements TextView {
  private readonly bytes: Uint8Array;
  private readonly view: DataView;

  constructor(bytes: Uint8Array) {
    this.bytes = bytes;
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  }

  /** High bits are dropped, so that tags and numbers decode as ASCII too. */
  latin1Slice(start: number, end: number): string {
    const { view } = this;
    const length = end - start;
    let i = 0;
    for (; i + 8 <= length; i += 8) {
      windowView.setInt32(i, view.getInt32(start + i, true) & LOW_BITS, true);
      windowView.setInt32(i + 4, view.getInt32(start + i + 4, true) & LOW_BITS, true);
    }
    for (; i < length; i++) window[i] = view.getUint8(start + i) & 0x7f;
    const size = (length + 15) >> 4;
    windowPrefixes[size] ??= window.subarray(0, 16 * size);
    return getTextEncoding().decodeUtf8(windowPrefixes[size]);
  }

  utf8Write(text: string, start: number): number {
    // protobuf-es 2.10 has no `encodeUtf8Into`.
    const encoding: Encoding = getTextEncoding();
    if (encoding.encodeUtf8Into) return encoding.encodeUtf8Into(text, this.bytes.subarray(start)).written;
    const utf8 = encoding.encodeUtf8(text);
    this.bytes.set(utf8, start);
    return utf8.length;
  }
}
