on: [push, pull_request]
permissions:
  contents: read
  security-events: write
jobs:
  sql:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/checkout@v4
        with:
          repository: ${{ vars.SQLVEIL_REPOSITORY }}
          ref: ${{ vars.SQLVEIL_COMMIT }}
          path: .sqlveil
      - uses: actions/setup-java@v4
        with: { distribution: temurin, java-version: 21, cache: maven }
      - name: Check SQL
        run: >-
          .sqlveil/sqlveil check db/queries --schema db/schema.json --policy db/policy.yaml
          --format sarif > sqlveil.sarif
      - uses: github/codeql-action/upload-sarif@v4
        if: ${{ !cancelled() }}
        with: { sarif_file: sqlveil.sarif }
