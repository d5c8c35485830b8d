export type { FieldwiseOptions } from "../service/index.js";
export { createRequestCheck, createServiceRegistry, type RequestCheck } from "../service/index.js";
export { type ConnectErrorOptions, fromConnectError, type Refusal, toConnectError } from "./errors.js";
export { createFieldwiseInterceptor } from "./interceptor.js";
export { createServerOptions, type ServerOptions } from "./server-options.js";
