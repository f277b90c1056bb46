name: Java 8 before its fix
object:
  apiVersion: v1
  kind: Pod
  metadata: {name: example}
  spec: {containers: [{name: app, image: "eclipse-temurin:8u362-b09-jre"}]}
expect:
  - rule: old-runtime-image
    path: /spec/containers/0/image
    levels: {"1.16": ok, "1.30": ok, "1.31": ok, "1.34": ok, "1.35": warning}
---
name: Java 11 before its fix
object:
  apiVersion: v1
  kind: Pod
  metadata: {name: example}
  spec: {containers: [{name: app, image: "docker.io/library/openjdk:11.0.15-jre"}]}
expect:
  - rule: old-runtime-image
    path: /spec/containers/0/image
    levels: {"1.34": ok, "1.35": warning}
---
name: Node.js in an init container
object:
  apiVersion: v1
  kind: Pod
  metadata: {name: example}
  spec:
    containers: [{name: app, image: "app:1"}]
    initContainers: [{name: build, image: "node:18-alpine"}]
expect:
  - rule: old-runtime-image
    path: /spec/initContainers/0/image
    message: Node.js
    levels: {"1.34": ok, "1.35": warning}
---
name: a fixed Java
object:
  apiVersion: v1
  kind: Pod
  metadata: {name: example}
  spec: {containers: [{name: app, image: "eclipse-temurin:11.0.16_8-jre"}]}
clean: [old-runtime-image]
---
name: a fixed Node.js
object:
  apiVersion: v1
  kind: Pod
  metadata: {name: example}
  spec: {containers: [{name: app, image: "node:20.3.0"}]}
clean: [old-runtime-image]
---
name: a namesake
object:
  apiVersion: v1
  kind: Pod
  metadata: {name: example}
  spec: {containers: [{name: app, image: "registry.example.com/chain/node:14.2"}]}
clean: [old-runtime-image]
