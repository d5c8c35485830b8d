export { emitStandalone } from "./binary/standalone.js";
