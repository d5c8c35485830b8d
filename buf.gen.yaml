version: v2
clean: true
inputs:
  - directory: proto
plugins:
  - local: protoc-gen-es
    out: gen
    opt: [target=ts, import_extension=js]
  # `npm run generate` compiles the plugin first.
  - local: [node, dist/src/codegen/main.js]
    out: gen
    strategy: all
    opt:
      - target=ts
      - import_extension=js
      - rewrite_imports=fieldwise/wire:./../src/wire/index.js
      - rewrite_imports=fieldwise/wire/runtime:./../src/wire/runtime/index.js
      - rewrite_imports=fieldwise/json:./../src/json/codec.js
      - rewrite_imports=fieldwise/json/runtime:./../src/json/runtime/index.js
