# Mends the pull requests of Dependabot and Renovate.
name: Mend upgrades
on: pull_request
permissions:
  contents: read

jobs:
  # This job runs the new packages' code, and so has no token that can write.
  mend:
    if: >-
      (github.actor == 'dependabot[bot]' || github.actor == 'renovate[bot]') &&
      github.event.pull_request.head.repo.full_name == github.repository
    runs-on: ubuntu-latest
    outputs:
      status: ${{ steps.darn.outputs.status }}
    steps:
      - uses: actions/checkout@v5
        with:
          ref: ${{ github.event.pull_request.head.sha }}
          fetch-depth: 0
          persist-credentials: false
      - run: npm ci
      - id: darn
        uses: darn/darn@main
        continue-on-error: true
        with:
          command: npm test
          since: ${{ github.event.pull_request.base.sha }}
          artifact-name: darn-upgrade

  # This job runs none of the project's code.
  push:
    needs: mend
    if: needs.mend.outputs.status == 'proven'
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
        with:
          ref: ${{ github.event.pull_request.head.sha }}
      - uses: actions/download-artifact@v7
        with:
          name: darn-upgrade
          path: ${{ runner.temp }}/darn
      - env:
          BRANCH: ${{ github.head_ref }}
        run: |
          if git show --no-patch --format=%B | grep -q '^Repair: '; then exit 0; fi
          git apply --index --exclude='.github/*' "$RUNNER_TEMP/darn/darn.patch"
          git -c user.name=darn -c user.email=darn@localhost commit --quiet --no-verify -m 'Repair: the upgrade [dependabot skip]'
          git push --no-verify origin "HEAD:refs/heads/$BRANCH"
