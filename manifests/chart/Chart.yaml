apiVersion: v2
name: foghorn
description: Warns, when something is applied, that it will break on a coming Kubernetes release
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.23.0-0"
