export { annotationsOf, type FieldwiseOptions } from "./options.js";
export { createServiceRegistry } from "./registry.js";
export { createRequestCheck, type RequestCheck } from "./request.js";
export { createResponseFilter, type ResponseFilter } from "./response.js";
export { opensSession } from "./session.js";
