export type { Validator } from "./checks/protovalidate.js";
export { missingFields } from "./checks/required.js";
export { defineResource } from "./define-resource.js";
export type { ResourceNames } from "./names.js";
export type {
  Change,
  Plan,
  PlanOptions,
  Resource,
  ResourceOptions,
  Result,
  UpdateOptions,
  UpdateResult,
} from "./types.js";
