name: gitRepo
object: {apiVersion: v1, kind: Pod, spec: {volumes: [{name: site, gitRepo: {repository: "https://example.com/a.git"}}]}}
expect:
  - {rule: volume-plugin, path: /spec/volumes/0/gitRepo, levels: {"1.32": warning, "1.33": error, "1.36": error}}
---
name: gitRepo with its gate on, until that is locked
features: {GitRepoVolumeDriver: true}
object: {apiVersion: v1, kind: Pod, spec: {volumes: [{name: site, gitRepo: {repository: "https://example.com/a.git"}}]}}
expect:
  - {rule: volume-plugin, levels: {"1.33": warning, "1.35": warning, "1.36": error}}
---
name: a removed plugin in a PersistentVolume
object: {apiVersion: v1, kind: PersistentVolume, spec: {rbd: {image: data}}}
expect:
  - {rule: volume-plugin, path: /spec/rbd, levels: {"1.27": ok, "1.28": warning, "1.30": warning, "1.31": error}}
---
name: a removed provisioner
object: {apiVersion: storage.k8s.io/v1, kind: StorageClass, provisioner: kubernetes.io/glusterfs}
expect:
  - {rule: volume-plugin, path: /provisioner, levels: {"1.24": ok, "1.25": warning, "1.26": error}}
---
name: a migrated provisioner still works
object: {apiVersion: storage.k8s.io/v1, kind: StorageClass, provisioner: kubernetes.io/aws-ebs}
expect:
  - {rule: volume-plugin, levels: {"1.16": ok, "1.17": warning, "1.37": warning}}
---
name: flexVolume
object: {apiVersion: v1, kind: PersistentVolume, spec: {flexVolume: {driver: example.com/lvm}}}
expect:
  - {rule: volume-plugin, levels: {"1.22": ok, "1.23": warning, "1.37": warning}}
---
name: a CSI driver for the same storage
object: {apiVersion: v1, kind: PersistentVolume, spec: {csi: {driver: rbd.csi.ceph.com, volumeAttributes: {rbd: data}}}}
clean: [volume-plugin]
---
name: local volumes have no provisioner
object: {apiVersion: storage.k8s.io/v1, kind: StorageClass, provisioner: kubernetes.io/no-provisioner}
clean: [volume-plugin]
