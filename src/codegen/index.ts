export { emitStandalone } from "./binary/emitter.js";
export { wireTypeOf } from "./binary/fields.js";
export { slotOf } from "./slots.js";
