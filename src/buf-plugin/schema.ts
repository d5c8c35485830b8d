// Turns buf's files into descriptors, and descriptors back into places in those files.
import {
  create,
  createFileRegistry,
  type DescField,
  type DescMessage,
  type DescMethod,
  type MessageInitShape,
} from "@bufbuild/protobuf";
import { FileDescriptorProtoSchema, FileDescriptorSetSchema } from "@bufbuild/protobuf/wkt";
import type { FileDescriptor, FileLocationSchema } from "../../gen/buf/plugin/check/v1/check_pb.js";
import { importsFirst } from "../schema/index.js";

/** One version of a schema, with its imports. */
export interface Schema {
  /** By full name, nested ones included. */
  readonly messages: ReadonlyMap<string, DescMessage>;
  readonly methods: readonly DescMethod[];
  /** The names of the files that are only imported. */
  readonly imports: ReadonlySet<string | undefined>;
}

/** Links the files of a request. */
export function loadSchema(files: readonly FileDescriptor[]): Schema {
  const given = files.flatMap(({ fileDescriptorProto }) => fileDescriptorProto ?? []);
  const byName = new Map(given.map((file) => [file.name, file]));
  const file = importsFirst(byName.keys(), (name) => byName.get(name)).map(
    ({ $typeName, $unknown, ...declarations }) => create(FileDescriptorProtoSchema, declarations),
  );
  const types = [...createFileRegistry(create(FileDescriptorSetSchema, { file }))];
  return {
    messages: new Map(types.filter((type) => type.kind === "message").map((type) => [type.typeName, type])),
    methods: types.flatMap((type) => (type.kind === "service" ? type.methods : [])),
    imports: new Set(files.filter(({ isImport }) => isImport).map((file) => file.fileDescriptorProto?.name)),
  };
}

// Field numbers in descriptor.proto, of which a source path is made.
const FILE_MESSAGE_TYPE = 4;
const MESSAGE_NESTED_TYPE = 3;
const MESSAGE_FIELD = 2;

/** Where a field is declared. */
export function fileLocationOf({ parent, proto }: DescField): MessageInitShape<typeof FileLocationSchema> {
  return {
    fileName: parent.file.proto.name,
    sourcePath: [...sourcePath(parent), MESSAGE_FIELD, parent.proto.field.indexOf(proto)],
  };
}

function sourcePath({ file, parent, proto }: DescMessage): number[] {
  return parent
    ? [...sourcePath(parent), MESSAGE_NESTED_TYPE, parent.proto.nestedType.indexOf(proto)]
    : [FILE_MESSAGE_TYPE, file.proto.messageType.indexOf(proto)];
}
