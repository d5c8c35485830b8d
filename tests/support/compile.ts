import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { createFileRegistry, fromBinary } from "@bufbuild/protobuf";
import { FileDescriptorSetSchema } from "@bufbuild/protobuf/wkt";

export const root = fileURLToPath(new URL("../..", import.meta.url));
export const buf = join(root, "node_modules/.bin/buf");

/** A new temporary folder that holds `files`, by relative path. The caller removes it. */
export function scratchFolder(files = {}) {
  const folder = mkdtempSync(join(tmpdir(), "fieldwise-"));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

const googleapis = join(root, "node_modules/google-proto-files");

/** The arguments that make buf read these folders of googleapis, or all of it. */
export function googleapisInput(folders = []) {
  // The package's google/protobuf holds test files that do not compile; buf brings its own well-known types.
  const config = { version: "v2", modules: [{ path: ".", excludes: ["google/protobuf"] }] };
  const chosen = folders.flatMap((folder) => ["--path", join(googleapis, folder)]);
  return [googleapis, "--config", JSON.stringify(config), ...chosen];
}

/** The registry for whatever `buf build` makes of `args`. */
export function bufBuild(...args) {
  const image = execFileSync(buf, ["build", ...args, "--exclude-source-info", "-o", "-"], {
    maxBuffer: 2 ** 30,
  });
  return createFileRegistry(fromBinary(FileDescriptorSetSchema, image));
}

/** Compiles `.proto` texts, by file name, into a registry. They may import `google/api`. */
export function compileFiles(files) {
  const folder = scratchFolder(files);
  try {
    cpSync(join(root, "proto/google/api"), join(folder, "google/api"), { recursive: true, force: false });
    return bufBuild(folder);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** Compiles declarations in package `test`, where `[@IMMUTABLE]` is short for the field_behavior option. */
export function compile(declarations, header = 'syntax = "proto3";') {
  const body = declarations.replace(/@([A-Z_]+)/g, "(google.api.field_behavior) = $1");
  return compileFiles({
    "test.proto": `${header} package test; import "google/api/field_behavior.proto"; ${body}`,
  });
}
