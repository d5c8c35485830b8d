import { statSync } from "node:fs";
import { createRegistry, type DescMessage, type Registry } from "@bufbuild/protobuf";
import { FileError } from "../errors.js";
import { readBytes } from "../io/files.js";
import { bundledFiles } from "./bundled.js";
import { compileProtos } from "./compile.js";
import { readDescriptorSet } from "./descriptor-set.js";
import { findType } from "./find-type.js";

/** The type that a run works on, and the types and extensions that its messages may refer to. */
export interface Schema {
  readonly desc: DescMessage;
  readonly registry: Registry;
}

/** Finds a type in the schema at `path`, or else among the bundled APIs. */
export async function loadSchema(typeName: string, path: string | undefined): Promise<Schema> {
  const registry = path === undefined ? createRegistry(...bundledFiles) : await ownRegistry(path);
  return { desc: findType(registry, typeName, path === undefined), registry };
}

async function ownRegistry(path: string): Promise<Registry> {
  try {
    const isSource = statSync(path).isDirectory() || /(?:\.proto|\bbuf(?:\.work)?\.yaml)$/.test(path);
    const bytes = isSource ? compileProtos(path) : await readBytes(path);
    const wellKnown = bundledFiles.filter(({ name }) => name.startsWith("google/protobuf/"));
    return createRegistry(...wellKnown, readDescriptorSet(bytes, bundledFiles));
  } catch (error) {
    throw new FileError(error, { file: path });
  }
}
