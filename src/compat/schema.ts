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
import type {
  Declarations,
  FileDescriptor,
  FileLocationSchema,
} from "../../gen/buf/plugin/check/v1/check_pb.js";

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
  const file = importsFirst(files.flatMap(({ fileDescriptorProto }) => fileDescriptorProto ?? [])).map(
    ({ $typeName, $unknown, ...declarations }) => create(FileDescriptorProtoSchema, declarations),
  );
  const types = [...createFileRegistry(create(FileDescriptorSetSchema, { file }))];
  return {
    messages: new Map(types.filter((type) => type.kind === "message").map((type) => [type.typeName, type])),
    methods: types.flatMap((type) => (type.kind === "service" ? type.methods : [])),
    imports: new Set(files.filter(({ isImport }) => isImport).map((file) => file.fileDescriptorProto?.name)),
  };
}

/** `createFileRegistry` needs each file after its imports, and buf sends them in any order. */
function importsFirst(files: readonly Declarations[]): Declarations[] {
  const pending = new Map(files.map((file) => [file.name, file]));
  const ordered: Declarations[] = [];
  const visit = (name: string): void => {
    const file = pending.get(name);
    if (file === undefined) return;
    pending.delete(name);
    file.dependency.forEach(visit);
    ordered.push(file);
  };
  for (const { name } of files) visit(name);
  return ordered;
}

/** `roots` and every message that they lead to through fields that `follow` accepts. */
export function reachable(
  roots: Iterable<DescMessage>,
  follow: (field: DescField) => boolean,
): Set<DescMessage> {
  const found = new Set(roots);
  // A Set's iterator also visits what is added on the way.
  for (const message of found) {
    for (const field of message.fields) if (field.message && follow(field)) found.add(field.message);
  }
  return found;
}

// Field numbers in descriptor.proto, of which a source path is made.
const FILE_MESSAGE_TYPE = 4;
const MESSAGE_NESTED_TYPE = 3;
const MESSAGE_FIELD = 2;

/** Where a field is declared. */
export function locate({ parent, proto }: DescField): MessageInitShape<typeof FileLocationSchema> {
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
