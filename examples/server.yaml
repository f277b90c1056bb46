# The config of the server that the README starts. It judges each object for Kubernetes 1.37.
targets: ["1.37"]
