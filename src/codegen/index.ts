export { emitStandalone } from "./binary/emit.js";
export { isPackable, tagOf } from "./binary/fields.js";
export { slotOf } from "./slots.js";
