export { emitStandalone } from "./binary/emitter.js";
