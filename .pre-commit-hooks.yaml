- id: foghorn
  name: foghorn
  description: Find what will break on the Kubernetes release you are heading for
  # A walk renders charts and skips other YAML; a list of changed files could do neither.
  entry: foghorn check
  args: [.]
  pass_filenames: false
  language: system
  files: \.(ya?ml|json|tpl)$
