export type { FieldViolation, Refusal, StatusOptions } from "../service/index.js";
export { createClient, type GrpcClient } from "./client.js";
export type { GrpcDefinition } from "./definition.js";
export { errorFromStatus, fromGrpcError, statusFromError, toGrpcError } from "./errors.js";
export { addService, createServiceDefinition, type GrpcHandlers, type GrpcServiceOptions } from "./server.js";
