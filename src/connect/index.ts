export {
  createRequestCheck,
  createServiceRegistry,
  type FieldViolation,
  type FieldwiseOptions,
  type Refusal,
  type RequestCheck,
} from "../service/index.js";
export { type ConnectErrorOptions, fromConnectError, toConnectError } from "./errors.js";
export { createFieldwiseInterceptor } from "./interceptor.js";
export { type AdapterOptions, type FieldwiseServerOptions, withFieldwise } from "./server.js";
export { createServerOptions, type ServerOptions } from "./server-options.js";
export { createCodecTransport } from "./transport.js";
