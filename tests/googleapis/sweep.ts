// Checks the update laws on every resource in googleapis that an Update method takes.
import { sweep, updatableResources } from "./resources.js";

const schemas = updatableResources();
const { failures, tested } = sweep(schemas, 20);
for (const failure of failures) console.error(`${failure.slice(0, 2000)}\n`);
for (const [law, cases] of Object.entries(tested)) console.log(`${String(cases).padStart(7)} cases: ${law}`);
console.log(`${schemas.length} resource types, ${failures.length} failures`);
process.exitCode = failures.length === 0 && schemas.length > 1000 ? 0 : 1;
