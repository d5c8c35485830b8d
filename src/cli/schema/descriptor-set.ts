import { createFileRegistry, type DescFile, type FileRegistry, fromBinary } from "@bufbuild/protobuf";
import { protoCamelCase } from "@bufbuild/protobuf/reflect";
import {
  type DescriptorProto,
  type FileDescriptorProto,
  FileDescriptorSetSchema,
} from "@bufbuild/protobuf/wkt";
import { FieldwiseError, quote } from "../../core/index.js";
import { importsFirst } from "../../schema/index.js";

/** Reads a descriptor set with its files in any order. Imports that it leaves out are taken from `fallback`. */
export function readDescriptorSet(bytes: Uint8Array, fallback: readonly DescFile[]): FileRegistry {
  const given = new Map(decode(bytes).map((file) => [file.name, file]));
  const sorted = importsFirst(given.keys(), (name) => {
    const file = given.get(name) ?? fallback.find(({ proto }) => proto.name === name)?.proto;
    if (file) return file;
    throw new FieldwiseError(
      "NOT_FOUND",
      `the descriptor set lacks ${quote(name)}; write it with --include_imports`,
    );
  });
  for (const file of sorted) file.messageType.forEach(addJsonNames);
  return losslessRegistry(sorted);
}

/** A registry of files that come after their imports, amended where protobuf-es would lose part of a proto2 message. */
function losslessRegistry(file: FileDescriptorProto[]): FileRegistry {
  const registry = createFileRegistry({ $typeName: "google.protobuf.FileDescriptorSet", file });
  for (const type of registry) {
    const fields = type.kind === "message" ? type.fields : type.kind === "extension" ? [type] : [];
    // A string may hold any bytes, and reading would replace the invalid ones.
    for (const field of fields) Object.assign(field, { utf8Validation: true });
    if (type.kind !== "message") continue;
    // `foo_bar` and `fooBar` would share a property.
    const taken = new Set<string>();
    for (const member of new Set([...type.members, ...type.fields])) {
      while (taken.has(member.localName)) Object.assign(member, { localName: `${member.localName}$` });
      taken.add(member.localName);
    }
  }
  return registry;
}

function decode(bytes: Uint8Array): FileDescriptorProto[] {
  let cause: unknown;
  try {
    const { file } = fromBinary(FileDescriptorSetSchema, bytes);
    if (file.length > 0) return file;
  } catch (error) {
    cause = error;
  }
  throw new FieldwiseError(
    "MALFORMED_BYTES",
    "is not a .proto file, a buf module or a binary descriptor set",
    { cause },
  );
}

/** Python's descriptors leave out every JSON name that is the default one. */
function addJsonNames(message: DescriptorProto): void {
  for (const field of message.field) field.jsonName ||= protoCamelCase(field.name);
  message.nestedType.forEach(addJsonNames);
}
