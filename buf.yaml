version: v2
modules:
  - path: proto
    lint:
      use: [STANDARD, FIELDWISE]
      # Upstream fixes these files' packages and names.
      ignore_only:
        STANDARD: [proto/google, proto/tensorflow]
  - path: examples/proto
    lint:
      use: [STANDARD, FIELDWISE]
      # Standard methods return the resource itself, or Empty.
      except: [RPC_REQUEST_RESPONSE_UNIQUE, RPC_RESPONSE_STANDARD_NAME]
breaking:
  use:
    - FILE
    - FIELDWISE
plugins:
  # buf-plugin-fieldwise, from source so that checks need no build.
  - plugin: [node, --import, tsx, src/buf-plugin/main.ts]
