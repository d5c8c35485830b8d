#!/usr/bin/env node
import { createRequire } from "node:module";
import { runNodeJs } from "@bufbuild/protoplugin";
import { createPlugin } from "./plugin.js";

const { version }: { version: string } = createRequire(import.meta.url)("fieldwise/package.json");

runNodeJs(createPlugin(`v${version}`));
