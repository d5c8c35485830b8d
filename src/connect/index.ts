export { type ConnectErrorOptions, fromConnectError, type Refusal, toConnectError } from "./errors.js";
export { createServiceRegistry } from "./registry.js";
