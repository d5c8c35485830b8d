// What several folders need to know of descriptors.
import type { DescField, DescFile, DescMessage } from "@bufbuild/protobuf";

/** Whether protobuf-es holds a field's values as plain JSON, as it does a Struct anywhere but in a Value. */
export function holdsJson({ message, parent }: DescField): boolean {
  return message?.typeName === "google.protobuf.Struct" && parent.typeName !== "google.protobuf.Value";
}

/** These messages, and all that they can hold through the fields that `follows` picks, nearest first. */
export function reachable(
  roots: Iterable<DescMessage>,
  follows: (field: DescField) => boolean = () => true,
): Set<DescMessage> {
  const reached = new Set(roots);
  for (const { fields } of reached) {
    for (const field of fields) if (field.message !== undefined && follows(field)) reached.add(field.message);
  }
  return reached;
}

/** These files, and all that they import. */
export function withImports(roots: Iterable<DescFile>): DescFile[] {
  const files = new Set(roots);
  for (const file of files) for (const dependency of file.dependencies) files.add(dependency);
  return [...files];
}

/** The files that `find` has for these names and their imports, each after its imports, as `createFileRegistry` needs. */
export function importsFirst<File extends { readonly dependency: readonly string[] }>(
  names: Iterable<string>,
  find: (name: string) => File | undefined,
): File[] {
  const seen = new Set<string>();
  const ordered: File[] = [];
  function visit(name: string): void {
    const file = seen.has(name) ? undefined : find(name);
    seen.add(name);
    if (file === undefined) return;
    file.dependency.forEach(visit);
    ordered.push(file);
  }
  for (const name of names) visit(name);
  return ordered;
}
