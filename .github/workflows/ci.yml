# This workflow has never run on GitHub. Its commands are make targets, which run anywhere.
name: ci

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ci-${{ github.ref }}
  cancel-in-progress: true

jobs:
  lint-and-unit:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with: {persist-credentials: false}
      - uses: actions/setup-go@v6
        with: {go-version-file: go.mod}
      - name: Make room for several clusters
        run: sudo sysctl fs.inotify.max_user_instances=1024 fs.inotify.max_user_watches=524288
      - run: make lint
      - run: make race
      - run: make unit
      - run: make fuzz

  published-chart:
    name: published chart on ${{ matrix.arch }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        include:
          - {arch: amd64, runner: ubuntu-24.04}
          - {arch: arm64, runner: ubuntu-24.04-arm}
    steps:
      - uses: actions/checkout@v5
        with: {persist-credentials: false}
      - uses: actions/setup-go@v6
        with: {go-version-file: go.mod}
      - name: Make room for several clusters
        run: sudo sysctl fs.inotify.max_user_instances=1024 fs.inotify.max_user_watches=524288
      # Not `make core`: with no local images, the minimal chart cannot stand in for a chart that is out of reach.
      - run: go test -v -count=1 -timeout 50m -p 3 -run Core ./scenarios/...
        env:
          CGO_ENABLED: "0"
          REPRODUCE_OUT: ${{ github.workspace }}/repro-out
      - uses: actions/upload-artifact@v7
        if: failure()
        with:
          name: runs-${{ matrix.arch }}
          path: repro-out
          overwrite: true
          retention-days: 14
