export * from "../../gen/google/rpc/error_details_pb.js";
export * from "../../gen/google/rpc/status_pb.js";
export { classifyMethod, type MethodKind, type UpdateMask } from "../schema/index.js";
export { codecsByMethod, type MethodCodecs } from "./codecs.js";
export {
  type CallGuard,
  type CallOptions,
  createCallGuard,
  createGuard,
  createServiceRegistry,
  type Guard,
  type MessageData,
} from "./guard.js";
export type { FieldwiseOptions } from "./options.js";
export { createRequestCheck, type RequestCheck } from "./request.js";
export { type FieldViolation, fromStatus, type Refusal, type StatusOptions, toStatus } from "./status.js";
