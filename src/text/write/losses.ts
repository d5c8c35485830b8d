// What a text format would lose of a message. The stock writers pass over most of it in silence.
import {
  type DescExtension,
  isMessage,
  type Registry,
  ScalarType,
  toJson,
  type UnknownField,
} from "@bufbuild/protobuf";
import type { ReflectMessage } from "@bufbuild/protobuf/reflect";
import { BinaryReader, WireType } from "@bufbuild/protobuf/wire";
import { type Any, AnySchema, type FieldMask, FieldMaskSchema } from "@bufbuild/protobuf/wkt";
import { FieldwiseError, quote } from "../../core/index.js";
import { splitPaths } from "../../mask/index.js";
import { fieldByKey, hasOwnForm, packedType } from "../fields.js";
import { sample } from "../suggest.js";
import type { TextFormat } from "../syntax/format.js";

/** The target of a conversion. */
export interface Target {
  readonly format: TextFormat;
  /** The extensions, and the types that an Any may hold. */
  readonly registry: Registry;
  /** Leave unknown fields out, in place of refusing them. */
  readonly dropUnknown?: boolean | undefined;
}

/** Throws if the target cannot hold something in this message itself. The messages inside it are not its concern. */
export function refuseLosses(source: ReflectMessage, target: Target): void {
  const { desc, message } = source;
  if (message.$unknown?.length) refuseUnknown(source, target);
  if (target.format !== "txtpb") refuseNamesakes(source, target);
  if (isMessage(message, AnySchema)) refuseAny(message, target);
  else if (target.format !== "txtpb" && isLeaf(source)) {
    // A time out of range, or a NaN in a Struct, has no JSON form. The stock writer says so, but not where.
    toJson(desc, message);
    if (isMessage(message, FieldMaskSchema)) refuseMask(message, target);
  }
}

/** proto2 lets `foo_bar` and `fooBar` stand side by side, with one JSON name. */
function refuseNamesakes(source: ReflectMessage, target: Target): void {
  for (const field of source.fields) {
    const owner = fieldByKey(source.desc, field.jsonName);
    if (owner !== field && source.isSet(field))
      refuse(target, `${field.name}, whose JSON name is also that of ${owner?.name}`, "convert to txtpb");
  }
}

function refuseAny({ typeUrl, value }: Any, target: Target): void {
  const isKnown = packedType(typeUrl, target.registry) !== undefined;
  if (target.format === "txtpb") {
    // The URL of a known type is written without quotes.
    if (isKnown && /[^\w./~!$&()*+,;=%-]|%(?![\da-f]{2})/i.test(typeUrl))
      refuse(target, `the type URL ${quote(typeUrl)}`, "convert to json");
  } else if (!isKnown && (typeUrl !== "" || value.length > 0)) {
    refuse(
      target,
      `an Any of unknown type ${quote(typeUrl)}`,
      "add the type to --schema, or convert to txtpb",
    );
  }
}

function refuseMask({ paths }: FieldMask, target: Target): void {
  const reread = splitPaths(paths.join(","));
  const lost = paths.find((path, index) => path !== reread[index]);
  if (lost !== undefined) refuse(target, `the mask path ${quote(lost)}`, "convert to txtpb");
}

function refuseUnknown({ desc, message }: ReflectMessage, target: Target): void {
  const unknown = new Set<string>();
  for (const { no, wireType, data } of message.$unknown ?? []) {
    const extension = target.registry.getExtensionFor(desc, no);
    if (!extension) unknown.add(String(no));
    else if (!acceptsWireType(extension, wireType) || isUndeclared(extension, { no, wireType, data })) {
      refuse(
        target,
        `a value of extension ${extension.typeName} that is not of its type`,
        "convert to binpb",
      );
    }
  }
  if (unknown.size === 0 || target.dropUnknown) return;
  const fields = `unknown field${unknown.size > 1 ? "s" : ""} ${sample([...unknown])} of ${desc.name}`;
  refuse(target, fields, "use a newer --schema, convert to binpb, or pass --drop-unknown");
}

function refuse({ format }: Target, problem: string, remedy: string): never {
  throw new FieldwiseError("INVALID_VALUE", `${format} cannot hold ${problem}; ${remedy}`);
}

/** A well-known type with a JSON form of its own, and no message inside. */
function isLeaf(source: ReflectMessage): boolean {
  return hasOwnForm(source.desc) && !source.fields.some((field) => field.message && source.isSet(field));
}

/** Whether an extension's value can arrive with this wire type. `getExtension` does not check. */
function acceptsWireType(extension: DescExtension, wireType: WireType): boolean {
  const { fieldKind, message, scalar = ScalarType.INT32 } = extension;
  if (message)
    return wireType === (extension.delimitedEncoding ? WireType.StartGroup : WireType.LengthDelimited);
  const isText = scalar === ScalarType.STRING || scalar === ScalarType.BYTES;
  if (wireType === WireType.LengthDelimited) return isText || fieldKind === "list";
  const name = ScalarType[scalar];
  if (/DOUBLE|FIXED64/.test(name)) return wireType === WireType.Bit64;
  return !isText && wireType === (/FLOAT|FIXED32/.test(name) ? WireType.Bit32 : WireType.Varint);
}

/** Whether an extension holds a number that its closed enum lacks, which `getExtension` drops. */
function isUndeclared({ enum: type }: DescExtension, { wireType, data }: UnknownField): boolean {
  if (type === undefined || type.open) return false;
  const reader = new BinaryReader(data);
  if (wireType === WireType.LengthDelimited) reader.uint32();
  while (reader.pos < reader.len) if (!(reader.int32() in type.value)) return true;
  return false;
}
