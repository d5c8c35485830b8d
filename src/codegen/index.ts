export { emitStandalone } from "./binary/emitter.js";
export { isPackable, tagOf } from "./binary/fields.js";
export { slotOf } from "./slots.js";
