import type { DescFile, DescMessage, DescService } from "@bufbuild/protobuf";
import { nestedTypes } from "@bufbuild/protobuf/reflect";
import { type GeneratedFile, type ImportSymbol, safeIdentifier } from "@bufbuild/protoplugin";
import { identifierOf } from "./scope.js";

/** Stands on both sides of an import's number in emitted text. String literals escape it, so it is unambiguous. */
const MARK = "\0";

/** What protoc-gen-es generates for a file: its import path, and the names that it has to make unique. */
interface Module {
  readonly path: string;
  readonly clashes: ReadonlySet<string>;
}

const modules = new WeakMap<DescFile, Module>();

/** Carries imports through the emitter, which works on plain text, to protoplugin, which aliases and prints them. */
export class Imports {
  private readonly out: GeneratedFile;
  private readonly symbols: ImportSymbol[] = [];

  constructor(out: GeneratedFile) {
    this.out = out;
  }

  /** The text that stands for an export of any module. */
  named(name: string, from: string, typeOnly = false): string {
    return this.mark(this.out.import(name, from, typeOnly));
  }

  /**
   * The text that stands for a message's descriptor or type. protoplugin names every type of a file to answer
   * for one, which takes a minute on Google's largest file, so it is asked only about names that it may alter.
   */
  generated(message: DescMessage, kind: "Schema" | "Shape"): string {
    const { path, clashes } = this.moduleOf(message.file);
    const name = identifierOf(message) + (kind === "Schema" ? kind : "");
    if (clashes.has(name) || safeIdentifier(name) !== name)
      return this.mark(this.out[`import${kind}`](message));
    return this.named(name, path, kind === "Shape");
  }

  /** The text that stands for a service's descriptor. */
  service(service: DescService): string {
    return this.mark(this.out.importSchema(service));
  }

  /** Emitted text as protoplugin prints it. */
  resolve(text: string): (string | ImportSymbol)[] {
    return text
      .split(MARK)
      .map((part, index) => (index % 2 === 0 ? part : (this.symbols[Number(part)] ?? part)));
  }

  private mark(symbol: ImportSymbol): string {
    return `${MARK}${this.symbols.push(symbol) - 1}${MARK}`;
  }

  private moduleOf(file: DescFile): Module {
    const module = modules.get(file) ?? { path: this.out.importSchema(file).from, clashes: clashesIn(file) };
    modules.set(file, module);
    return module;
  }
}

function clashesIn(file: DescFile): Set<string> {
  const names = [...nestedTypes(file)].flatMap((type) => [identifierOf(type), `${identifierOf(type)}Schema`]);
  return new Set(names.sort().filter((name, index) => name === names[index + 1] || name.startsWith("file_")));
}
