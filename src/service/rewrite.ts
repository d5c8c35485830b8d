// Drops fields from an encoded message without decoding it.
import { BinaryReader, BinaryWriter, WireType } from "@bufbuild/protobuf/wire";

/** What to do with a message's fields, by number: drop one, edit the message that it holds, or keep it. */
export type Editor = (fieldNumber: number) => "drop" | EditorOf | undefined;

/** The editor for a message, given its bytes. */
export type EditorOf = (message: Uint8Array) => Editor;

/** `bytes` without the dropped fields, or `bytes` itself if there are none. Throws if they are malformed. */
export function rewrite(bytes: Uint8Array, editor: Editor): Uint8Array {
  const reader = new BinaryReader(bytes);
  const writer = new BinaryWriter();
  let hasDropped = false;

  function copyUpTo(end: number, editOf: Editor): void {
    // Fields that stay as they are go over in runs.
    let run = reader.pos;
    while (reader.pos < end) {
      const start = reader.pos;
      const [number, wireType] = reader.tag();
      // The bytes of a group include its closing tag.
      if (wireType === WireType.EndGroup) continue;
      const isDelimited = wireType === WireType.LengthDelimited;
      const payload = isDelimited ? reader.bytes() : reader.skip(wireType, number);
      const edit = editOf(number);
      const holdsMessage = isDelimited || wireType === WireType.StartGroup;
      if (edit === undefined || (edit !== "drop" && !holdsMessage)) continue;

      if (start > run) writer.raw(bytes.subarray(run, start));
      run = reader.pos;
      if (edit === "drop") {
        hasDropped = true;
        continue;
      }
      writer.tag(number, wireType);
      if (isDelimited) writer.fork();
      reader.pos -= payload.length;
      copyUpTo(run, edit(payload));
      if (isDelimited) writer.join();
    }
    if (reader.pos > end) throw new RangeError("a field runs past the end of its message");
    if (end > run) writer.raw(bytes.subarray(run, end));
  }

  copyUpTo(bytes.length, editor);
  return hasDropped ? writer.finish() : bytes;
}
