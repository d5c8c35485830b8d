# cluster.json as its owner would write it, with one more label and more GPU nodes.
# Change newSpotInstances to newOnDemandInstances to see an update refused.
name: projects/acme-ml/locations/us-central1/clusters/training
description: Nightly training runs
labels:
  env: prod
  team: research
  cost-center: ml-platform
networkResources:
  main:
    config:
      newNetwork: { network: projects/acme-ml/global/networks/training }
storageResources:
  home:
    config:
      newFilestore:
        filestore: projects/acme-ml/locations/us-central1-a/instances/home
        fileShares: [{ capacityGb: 2048, fileShare: home }]
        tier: ZONAL
        protocol: NFSV41
  datasets:
    config:
      existingBucket: { bucket: acme-ml-datasets }
computeResources:
  gpu:
    config:
      newSpotInstances: { zone: us-central1-a, machineType: a3-highgpu-8g }
  cpu:
    config:
      newOnDemandInstances: { zone: us-central1-a, machineType: n2-standard-32 }
orchestrator:
  slurm:
    loginNodes:
      count: 1
      zone: us-central1-a
      machineType: n2-standard-4
      enableOsLogin: true
      storageConfigs: [{ id: home, localMount: /home }]
      bootDisk: { type: projects/acme-ml/zones/us-central1-a/diskTypes/pd-balanced, sizeGb: 100 }
    nodeSets:
      - id: trainers
        computeId: gpu
        storageConfigs: [{ id: home, localMount: /home }, { id: datasets, localMount: /data }]
        staticNodeCount: 4
        maxDynamicNodeCount: 6
        computeInstance:
          startupScript: |
            #!/bin/bash
            nvidia-smi --persistence-mode=1
          bootDisk: { type: projects/acme-ml/zones/us-central1-a/diskTypes/pd-ssd, sizeGb: 200 }
      - id: loaders
        computeId: cpu
        storageConfigs: [{ id: datasets, localMount: /data }]
        maxDynamicNodeCount: 4
    partitions:
      - { id: train, nodeSetIds: [trainers] }
      - { id: prepare, nodeSetIds: [loaders] }
    defaultPartition: train
