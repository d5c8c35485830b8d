import { extname } from "node:path";

/** The formats that fieldwise reads and writes. */
export const FORMATS = ["json", "yaml", "txtpb", "binpb"] as const;

/** One of {@link FORMATS}. */
export type Format = (typeof FORMATS)[number];

const EXTENSIONS: Readonly<Record<Format, readonly string[]>> = {
  json: [".json"],
  yaml: [".yaml", ".yml"],
  txtpb: [".txtpb", ".textproto", ".textpb", ".pbtxt", ".prototxt", ".asciipb"],
  binpb: [".binpb", ".pb", ".bin"],
};

/** The format that a file's extension stands for. */
export function formatOf(path: string): Format | undefined {
  return FORMATS.find((format) => EXTENSIONS[format].includes(extname(path).toLowerCase()));
}
