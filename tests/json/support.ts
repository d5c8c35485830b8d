import { emitStandaloneJson } from "../../src/codegen/json/emitter.js";
import * as runtime from "../../src/json/runtime/index.js";

/** The generated JSON codec for a descriptor, on the runtime in src/. */
export function jsonCodecFor(schema) {
  return new Function(`return ${emitStandaloneJson(schema)}`)()(runtime, schema);
}
