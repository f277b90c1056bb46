- id: foghorn
  name: foghorn
  description: Find what will break on the Kubernetes release you are heading for
  # The hook checks the whole folder, so that it can render charts and skip unrelated YAML.
  # The path is part of the entry because a user's `args` replace the hook's.
  entry: foghorn check .
  pass_filenames: false
  language: system
  files: \.(ya?ml|json|tpl)$
