export { getAllFields, getStringBytes } from "./fields.js";
export { findInitializationErrors } from "./initialization.js";
export { type MapKey, type MapView, mapView } from "./map.js";
export {
  type CaseHandlers,
  type CaseName,
  type CaseValue,
  getCase,
  getCaseOrDefault,
  hasCase,
  matchOneof,
  type OneofName,
  whichOneof,
} from "./oneof.js";
