import type { DescMessage } from "@bufbuild/protobuf";
import { fieldSpellings } from "../../mask/index.js";
import { indent, literal } from "../source.js";

/** Tells the compile-time check of mask paths about custom JSON names, which protobuf-es's types do not show. */
export function jsonNameDeclarations(messages: Iterable<DescMessage>): string[] {
  const entries = [...messages].flatMap((message) =>
    [...fieldSpellings(message)]
      .filter(([spelling, { name, jsonName, localName }]) => {
        const isCustom = jsonName !== localName.replace(/\$$/, "");
        return isCustom && spelling !== name && !spelling.includes(".");
      })
      .map(
        ([spelling, { localName }]) =>
          `${literal(`${message.typeName}.${spelling}`)}: ${literal(localName)};`,
      ),
  );
  if (entries.length === 0) return [];
  return [
    "/** Lets literal mask paths use custom JSON names. */",
    "declare global {",
    ...indent(["interface FieldwiseJsonNames {", ...indent(entries), "}"]),
    "}",
  ];
}
