import type { DescFile } from "@bufbuild/protobuf";
import type { GeneratedFile } from "@bufbuild/protoplugin";
import type { Imports } from "./imports.js";

/** The language of a generated file: TypeScript, JavaScript, or the declarations for that JavaScript. */
export type Target = "ts" | "js" | "dts";

/** One file that is being generated. */
export interface Output {
  /** The `.proto` file that it is generated from. */
  readonly file: DescFile;
  readonly target: Target;
  readonly out: GeneratedFile;
  readonly imports: Imports;
  /** The `.proto` files of this run. Only these are certain to get a generated file that can be imported. */
  readonly filesInRun: ReadonlySet<DescFile>;
}

/** Writes one kind of file beside each `x_pb` of protoc-gen-es. `plugin.ts` lists the emitters. */
export interface Emitter {
  /** The end of the file's name, as `codec` in `x_codec.ts`, and its name in the plugin's `emit` option. */
  readonly kind: string;
  /** Prints what follows the preamble. A file to which nothing is printed is not written. */
  emit(output: Output): void;
}
