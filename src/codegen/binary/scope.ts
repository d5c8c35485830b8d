import type * as runtime from "../../wire/runtime/index.js";
import type { Scope } from "../scope.js";

/** The scope of a module that calls the wire runtime. */
export type BinaryScope = Scope<keyof typeof runtime>;
