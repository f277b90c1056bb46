- id: foghorn
  name: foghorn
  description: Find what will break on the Kubernetes release you are heading for
  # A walk renders charts and skips other YAML; a list of changed files could do neither.
  # The path is part of the entry because a user's `args` replace the hook's.
  entry: foghorn check .
  pass_filenames: false
  language: system
  files: \.(ya?ml|json|tpl)$
