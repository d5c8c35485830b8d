export { missingFields } from "./checks/required.js";
export { defineResource } from "./define-resource.js";
export type { Change, Plan, PlanOptions, Resource, Result } from "./types.js";
