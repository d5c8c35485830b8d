import { statSync } from "node:fs";
import { dirname, normalize, relative } from "node:path";
import { createRegistry, type DescMessage, type Registry } from "@bufbuild/protobuf";
import { FieldwiseError, quote } from "../../core/index.js";
import { FileError } from "../errors.js";
import { readBytes, uninterrupted } from "../files.js";
import { bundledFiles } from "./bundled.js";
import { compileProtos } from "./compile.js";
import { readDescriptorSet } from "./descriptor-set.js";
import { findType } from "./find-type.js";
import { findUpward } from "./sources.js";

/** The type that a run works on, and the types and extensions that its messages may refer to. */
export interface Schema {
  readonly desc: DescMessage;
  readonly registry: Registry;
}

/** A file whose header names `.proto` files. */
interface Naming {
  readonly path: string;
  readonly file: string;
  readonly protoFiles: readonly string[];
}

const MAX_HEADER_FOLDERS = 30;

/** A run over many files compiles each schema once. */
const registries = new Map<string, Promise<Registry>>();

/** Finds a type in the schema at `path`, or else among the bundled APIs. */
export async function loadSchema(typeName: string, path: string | undefined): Promise<Schema> {
  const registry = path === undefined ? createRegistry(...bundledFiles) : await ownRegistry(path);
  return { desc: findType(registry, typeName, path === undefined), registry };
}

/** Finds a type in the files that a header names. Where they are not to be found, a bundled type will do. */
export async function loadNamedSchema(typeName: string, { path, file, protoFiles }: Naming): Promise<Schema> {
  const found = protoFiles.map((name) => findNamed(dirname(path), name));
  const parts: Registry[] = [];
  for (const source of found) if (source !== undefined) parts.push(await ownRegistry(relative("", source)));
  const registry = parts.length > 0 ? createRegistry(...parts) : createRegistry(...bundledFiles);
  // A header may leave out the package of its own file, whatever names the imports have.
  const own = [...registry].find(({ file }) => found[0]?.endsWith(normalize(`/${file.proto.name}`)));
  try {
    const desc =
      registry.getMessage(`${own?.file.proto.package}.${typeName}`) ?? findType(registry, typeName, false);
    return { desc, registry };
  } catch (error) {
    const missing = protoFiles[found.indexOf(undefined)];
    if (missing === undefined) throw new FileError(error, { file });
    const problem = `no folder from here upward has ${quote(missing, 200)}, which the header names; pass --schema`;
    throw new FileError(new FieldwiseError("NOT_FOUND", problem), { file });
  }
}

/** A header's path starts at the root of its author's repository, which a checkout may have cut off. */
function findNamed(folder: string, name: string): string | undefined {
  if (!name.endsWith(".proto")) return undefined;
  const parts = name.split("/").filter(Boolean).slice(-MAX_HEADER_FOLDERS);
  return parts.map((_, start) => findUpward(folder, parts.slice(start).join("/"))).find(Boolean);
}

function ownRegistry(path: string): Promise<Registry> {
  const registry = registries.get(path) ?? readRegistry(path);
  registries.set(path, registry);
  return registry;
}

async function readRegistry(path: string): Promise<Registry> {
  try {
    const isSource = statSync(path).isDirectory() || /(?:\.proto|\bbuf(?:\.work)?\.yaml)$/.test(path);
    const bytes = await (isSource ? uninterrupted(() => compileProtos(path)) : readBytes(path));
    // An Any may hold one of these types even if the schema does not import it.
    const common = bundledFiles.filter(({ name }) => /^google\/(?:protobuf|rpc)\//.test(name));
    return createRegistry(...common, readDescriptorSet(bytes, bundledFiles));
  } catch (error) {
    throw new FileError(error, { file: path });
  }
}
