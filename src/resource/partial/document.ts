import type { Message } from "@bufbuild/protobuf";
import type { Path } from "@bufbuild/protobuf/reflect";

/**
 * A document that means only what it mentions. A message cannot tell `false` from "not said", so a reader
 * notes beside it what the document emptied. A binary file has no way to say that, and empties nothing.
 */
export interface PartialDocument {
  /** The values that the document gives. A `null` in a Struct or for a Value stays in here. */
  readonly message: Message;
  /**
   * Each field or map key that the document names and `message` does not show: those given as `null`, `[]`,
   * or a zero without explicit presence. A map given as `{}` is not among them, since it merges.
   * Within an Any, a path goes straight on with the fields of the packed type.
   */
  readonly emptied: readonly Path[];
}
