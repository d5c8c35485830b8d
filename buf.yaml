version: v2
modules:
  - path: proto
lint:
  use:
    - STANDARD
  # Upstream fixes these files' packages and names.
  ignore:
    - proto/google
    - proto/tensorflow
breaking:
  use:
    - FILE
