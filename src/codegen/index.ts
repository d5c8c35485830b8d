export { emitStandalone } from "./binary/emit.js";
export { tagOf } from "./binary/fields.js";
export { slotOf } from "./slots.js";
