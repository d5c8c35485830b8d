import { execSync } from "node:child_process";

// The rest of src/ imports gen/, so the codec generator is compiled alone.
execSync("tsc --project src/codegen", { stdio: "inherit" });
execSync("buf generate", { stdio: "inherit" });
