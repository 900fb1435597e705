name: Test
on: [push, pull_request]
permissions:
  contents: read
  pull-requests: write # for suggestions and a comment

jobs:
  test:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with: { persist-credentials: false }
      - run: npm ci
      - id: test
        shell: bash # which fails if any part of a pipe does
        run: npm test 2>&1 | tee "$RUNNER_TEMP/test.log"
      - if: failure() && steps.test.outcome == 'failure'
        uses: darn/darn@main
        with:
          command: npm test
          log: ${{ runner.temp }}/test.log

  verify:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with: { persist-credentials: false, fetch-depth: 2 }
      - run: npm ci
      - uses: darn/darn@main
        with:
          mode: verify
          command: npm test
