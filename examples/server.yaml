# The server's config before the custom rule. Copy foghorn.yaml over it while the server runs.
targets: ["1.37"]
