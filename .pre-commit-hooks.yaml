# A change to any file can break a reference to it, so both hooks look at the whole project.
- id: skill-lsp
  name: skill-lsp check
  description: Reports what coding agents would drop, cut or misread.
  entry: skill-lsp check --base HEAD
  language: rust
  pass_filenames: false
  always_run: true
- id: skill-lsp-menu
  name: skill-lsp menu
  description: Regenerates the skill menu.
  entry: skill-lsp menu --write
  language: rust
  pass_filenames: false
  always_run: true
