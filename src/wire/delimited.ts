// Streams in which a varint gives each message's length, as in Java's writeDelimitedTo and Go's protodelim.
import type { DescMessage, MessageInitShape, MessageShape } from "@bufbuild/protobuf";
import { type ErrorCode, FieldwiseError, isFieldwiseError } from "../core/index.js";
import type { Codec, DecodeOptions } from "./codec.js";
import { describe, isBytes, NO_BYTES } from "./runtime/index.js";

/** Options of {@link decodeDelimited}. Each limit is for one message of the stream. */
export interface DelimitedOptions extends DecodeOptions {
  /** The largest message to accept, in bytes. The default is 64 MiB. */
  readonly maxMessageBytes?: number | undefined;
}

const MAX_PREFIX_BYTES = 5;

/**
 * Encodes messages or plain data as a length-delimited stream, with one chunk for each.
 *
 * @example
 * await pipeline(encodeDelimited(ClusterCodec, clusters), createWriteStream("clusters.binpb"));
 */
export async function* encodeDelimited<Desc extends DescMessage>(
  codec: Codec<Desc>,
  messages: AsyncIterable<MessageInitShape<Desc>> | Iterable<MessageInitShape<Desc>>,
): AsyncGenerator<Uint8Array<ArrayBuffer>, void> {
  for await (const message of messages) {
    const body = codec.toBinary(message);
    const prefix: number[] = [];
    let rest = body.length;
    for (; rest > 0x7f; rest >>>= 7) prefix.push((rest & 0x7f) | 0x80);
    prefix.push(rest);
    const chunk = new Uint8Array(prefix.length + body.length);
    chunk.set(prefix);
    chunk.set(body, prefix.length);
    yield chunk;
  }
}

/**
 * Decodes a length-delimited stream, however its chunks are cut. It holds one chunk and one unfinished message.
 * Throws a `FieldwiseError`, whose `offset` counts from the start of the stream, at the first message that is
 * malformed, too large or cut short.
 *
 * @example
 * for await (const cluster of decodeDelimited(ClusterCodec, createReadStream("clusters.binpb"))) console.log(cluster.name);
 */
export async function* decodeDelimited<Desc extends DescMessage>(
  codec: Codec<Desc>,
  chunks: AsyncIterable<Uint8Array> | Iterable<Uint8Array>,
  { maxMessageBytes = 64 * 2 ** 20, ...options }: DelimitedOptions = {},
): AsyncGenerator<MessageShape<Desc>, void> {
  if (!(maxMessageBytes >= 0)) {
    throw new FieldwiseError("INVALID_ARGUMENT", `maxMessageBytes cannot be ${describe(maxMessageBytes)}.`);
  }
  const frames = new Frames(maxMessageBytes);
  for await (const chunk of chunks) {
    if (!isBytes(chunk)) {
      throw new FieldwiseError(
        "INVALID_ARGUMENT",
        `Expected a stream of Uint8Array, got ${describe(chunk)} in it.`,
      );
    }
    frames.push(chunk);
    for (let body = frames.next(); body !== undefined; body = frames.next())
      yield decode(codec, body, options, frames);
  }
  frames.finish();
}

function decode<Desc extends DescMessage>(
  codec: Codec<Desc>,
  body: Uint8Array,
  options: DecodeOptions,
  frames: Frames,
): MessageShape<Desc> {
  try {
    return codec.fromBinary(body, options);
  } catch (error) {
    if (!isFieldwiseError(error)) throw error;
    const start = frames.offset - body.length;
    throw new FieldwiseError(
      error.code,
      `In the message that starts at byte ${start} of the stream: ${error.message}`,
      {
        path: error.path,
        offset: start + (error.offset ?? 0),
      },
    );
  }
}

/** Cuts chunks into message bodies. Its memory grows with the bytes that arrive, never with a claimed length. */
class Frames {
  /** How much of the stream has been given out. */
  offset = 0;
  private bytes: Uint8Array = NO_BYTES;
  private start = 0;
  private end = 0;
  /** Whether `bytes` is a chunk, which its source may overwrite once it is asked for the next. */
  private borrowed = false;
  private readonly maxBytes: number;

  constructor(maxBytes: number) {
    this.maxBytes = maxBytes;
  }

  push(chunk: Uint8Array): void {
    if (this.start === this.end) {
      [this.bytes, this.start, this.end, this.borrowed] = [chunk, 0, chunk.length, true];
      return;
    }
    if (this.end + chunk.length > this.bytes.length) this.moveRest(this.end - this.start + chunk.length);
    this.bytes.set(chunk, this.end);
    this.end += chunk.length;
  }

  /** The next body, or nothing until more is pushed. */
  next(): Uint8Array | undefined {
    let length = 0;
    for (let count = 0; this.start + count < this.end; count++) {
      if (count === MAX_PREFIX_BYTES) this.fail("MALFORMED_BYTES", "has a length of more than 32 bits");
      const byte = this.bytes[this.start + count] ?? 0;
      length += (byte & 0x7f) * 2 ** (7 * count);
      if (byte > 0x7f) continue;
      if (length > this.maxBytes)
        this.fail("LIMIT_EXCEEDED", `claims ${length} bytes, and maxMessageBytes is ${this.maxBytes}`);
      const size = count + 1 + length;
      if (this.start + size > this.end) break;
      this.start += size;
      this.offset += size;
      return this.bytes.subarray(this.start - length, this.start);
    }
    if (this.borrowed && this.start < this.end) this.moveRest(0);
    return undefined;
  }

  finish(): void {
    if (this.start < this.end) this.fail("MALFORMED_BYTES", "is cut short");
  }

  /** Moves what is unread into new memory, with `room` bytes free after it. */
  private moveRest(room: number): void {
    const rest = this.bytes.subarray(this.start, this.end);
    [this.bytes, this.start, this.end, this.borrowed] = [
      new Uint8Array(rest.length + room),
      0,
      rest.length,
      false,
    ];
    this.bytes.set(rest);
  }

  private fail(code: ErrorCode, problem: string): never {
    const { offset } = this;
    throw new FieldwiseError(code, `The message at byte ${offset} of the stream ${problem}.`, { offset });
  }
}
