import { type TextView, textView } from "../../wire/runtime/index.js";

/**
 * The memory that a text is read from or written to, in three views. A stage is a constant of its module, so the
 * engine compiles its address into the code, for as long as no text has needed other memory.
 */
export class Stage {
  // A field that was first set to undefined would not count as constant.
  declare bytes: Uint8Array<ArrayBuffer>;
  declare view: DataView;
  declare text: TextView;

  constructor(size: number) {
    this.bytes = new Uint8Array(size);
    this.view = new DataView(this.bytes.buffer);
    this.text = textView(this.bytes);
  }

  /** The ASCII between two offsets, which are at most `WINDOW_SIZE` apart. */
  ascii(start: number, end: number): string {
    const text = this.text.latin1Slice(start, end);
    return text.length === end - start ? text : text.substring(0, end - start);
  }

  /** Changes to other memory: for a large text, or for a call that is made during another. */
  use(bytes: Uint8Array<ArrayBuffer>): void {
    if (bytes === this.bytes) return;
    this.bytes = bytes;
    this.view = new DataView(bytes.buffer);
    this.text = textView(bytes);
  }
}
