version: 1
name: lorepack
sources: [docs, spec]
notes:
  # These hold example projects, whose notes and citations are not ours.
  exclude: [test, fixtures, bench]
