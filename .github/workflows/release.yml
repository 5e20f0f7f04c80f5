name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: write
  id-token: write

jobs:
  release:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 24
          package-manager-cache: false
      - name: Check that the tag is the package's version
        run: test "$GITHUB_REF_NAME" = "v$(node -p 'require("./package.json").version')"
      - run: npm audit --audit-level=high
      - run: npm run lint && npm run typecheck && npm test
      - name: Pack, and list every package that is bundled or that built the bundle
        run: |
          npm pkg set repository.type=git "repository.url=git+$GITHUB_SERVER_URL/$GITHUB_REPOSITORY.git"
          npm pack
          npm sbom --sbom-format cyclonedx --package-lock-only > sbom.cdx.json
      - name: Publish, as the package's trusted publisher
        run: npm publish ./lorepack-*.tgz --provenance --access public
      - run: gh release create "$GITHUB_REF_NAME" lorepack-*.tgz sbom.cdx.json --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
