// protobuf-es holds a Struct field as plain JSON and a wrapper field as its scalar, which leaves no room for
// unknown fields. It goes by the types' names, so under other names they are messages like any other.
import type { DescFile, DescMessage } from "@bufbuild/protobuf";
import { reflect } from "@bufbuild/protobuf/reflect";
import { FieldwiseError } from "../../core/index.js";
import { reachable } from "../../schema/index.js";
import { walk } from "../../text/index.js";
import { codecFor } from "../schema/codec.js";
import { losslessRegistry } from "../schema/descriptor-set.js";
import type { Schema } from "../schema/load.js";

/** A copy of a schema whose messages keep all that is on the wire. */
export function unflattened({ desc, registry }: Schema): Schema {
  const files = new Set<DescFile>();
  function add(file: DescFile): void {
    if (files.has(file)) return;
    file.dependencies.forEach(add);
    files.add(file);
  }
  for (const type of registry) add(type.file);
  const copy = losslessRegistry([...files].map(({ proto }) => proto));
  for (const type of copy)
    if (type.kind === "message" && isFlattened(type)) Object.assign(type, { typeName: type.name });
  return { desc: copy.getMessage(desc.typeName) as DescMessage, registry: copy };
}

/** Throws if reading these bytes as the schema's type would pass over part of a Struct or a wrapper. */
export function refuseFlattening(bytes: Uint8Array, schema: Schema): void {
  if (!mayHoldFlattened(schema.desc)) return;
  const { desc, registry } = unflattened(schema);
  walk(reflect(desc, codecFor(desc).fromBinary(bytes), false), registry, (part) => {
    if (!isFlattened(part.desc)) return;
    const [unknown] = part.getUnknown() ?? [];
    if (!unknown && part.oneofs.every((kind) => part.oneofCase(kind))) return;
    const loss = unknown
      ? `unknown field ${unknown.no} of ${part.desc.name} would be lost`
      : "a Value of no kind would become null";
    throw new FieldwiseError("INVALID_VALUE", `${loss}; pass --drop-unknown to allow that`);
  });
}

function isFlattened({ file }: DescMessage): boolean {
  return file.name === "google/protobuf/struct" || file.name === "google/protobuf/wrappers";
}

function mayHoldFlattened(root: DescMessage): boolean {
  return [...reachable([root])].some(
    (desc) =>
      isFlattened(desc) || desc.typeName === "google.protobuf.Any" || desc.proto.extensionRange.length > 0,
  );
}
