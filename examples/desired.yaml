# What this file mentions is written. The rest of cluster.json stays as it is.
description: Nightly and weekend training runs
labels:
  release: 1.10
  team: null
orchestrator:
  slurm:
    nodeSets:
      - { id: trainers, staticNodeCount: 4 }
      - { id: loaders }
