version: v2
modules:
  - path: proto
  - path: examples/proto
lint:
  use:
    - STANDARD
    - FIELDWISE
  # Upstream fixes these files' packages and names.
  ignore_only:
    STANDARD:
      - proto/google
      - proto/tensorflow
breaking:
  use:
    - FILE
    - FIELDWISE
plugins:
  # buf-plugin-fieldwise, from source so that checks need no build.
  - plugin: [node, --import, tsx, src/buf-plugin/main.ts]
