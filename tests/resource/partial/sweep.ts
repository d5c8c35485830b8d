// Plans one-field files against every resource in googleapis that an Update method takes.
import { updatableResources } from "../../googleapis/resources.js";
import { sweepOneField } from "./one-field.js";

const schemas = updatableResources();
const { failures, files } = sweepOneField(schemas);
for (const failure of failures) console.error(failure);
console.log(`${schemas.length} resource types, ${files} files, ${failures.length} failures`);
process.exitCode = failures.length === 0 && schemas.length > 1000 ? 0 : 1;
