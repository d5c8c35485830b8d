import { expect, test } from "@jest/globals";
import { build } from "esbuild";
import { root } from "../support/compile.js";

test("the entry point bundles for a browser, without any of the bundled APIs", async () => {
  const { metafile } = await build({
    absWorkingDir: root,
    entryPoints: ["src/connect/index.ts"],
    platform: "browser",
    bundle: true,
    write: false,
    metafile: true,
  });
  const generated = Object.keys(metafile.inputs).filter((file) => file.startsWith("gen/"));
  expect(generated).toEqual(["gen/google/rpc/error_details_pb.ts", "gen/google/rpc/status_pb.ts"]);
});
