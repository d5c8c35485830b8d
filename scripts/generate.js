import { execSync } from "node:child_process";

// Our generator imports the descriptors of google.rpc, so it cannot be compiled until protoc-gen-es has written those.
execSync("buf generate --path proto/google/rpc --template scripts/buf.gen.bootstrap.yaml", {
  stdio: "inherit",
});
execSync("tsc --project src/codegen", { stdio: "inherit" });
execSync("buf generate", { stdio: "inherit" });
