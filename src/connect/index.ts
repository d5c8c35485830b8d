export { type ConnectErrorOptions, fromConnectError, type Refusal, toConnectError } from "./errors.js";
export { createFieldwiseInterceptor } from "./interceptor.js";
export type { FieldwiseOptions } from "./options.js";
export { createServiceRegistry } from "./registry.js";
export { createRequestCheck, type RequestCheck } from "./request.js";
export { createServerOptions, type ServerOptions } from "./server-options.js";
