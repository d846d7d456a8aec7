name: CI

on:
  push:
    branches: [main]
    tags: ["v[0-9]*"]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-24.04, targets: test }
          # The window's tests drive WebKitGTK, so elsewhere the window is only built.
          - { os: macos-latest, targets: build test-page test-go }
          - { os: windows-latest, targets: build test-page test-go }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - &checkout
        uses: actions/checkout@v5
        with: { fetch-depth: 0, persist-credentials: false } # the version comes from the tags
      - &go
        uses: actions/setup-go@v6
        with: { go-version: "1.27" }
      - &node
        uses: actions/setup-node@v5
        with: { node-version: 26 }
      - if: runner.os == 'Windows'
        run: choco install make --no-progress
      - if: runner.os == 'Linux'
        name: Let the tests' binaries use bubblewrap
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: make ${{ matrix.targets }}
      - name: Take a turn with the real CLI
        run: go run . demo --fallback build/pinned/node_modules/@anthropic-ai/claude-code/bin/claude.exe

  package:
    if: github.ref_type == 'tag'
    strategy:
      matrix:
        include:
          # A program linked on Debian 12 runs on it and on everything newer.
          - { os: ubuntu-24.04, container: "buildpack-deps:bookworm" }
          - { os: macos-latest, container: "" }
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    timeout-minutes: 45
    steps:
      - *checkout
      - *go
      - *node
      - run: git config --global --add safe.directory "$PWD"
      - run: make package VERSION="${GITHUB_REF_NAME#v}"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.os }}
          path: |
            build/dist/sidenote*
            build/dist/NOTICES.txt

  release:
    needs: [test, package]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          mv macos-latest/*.dmg ubuntu-24.04
          cd ubuntu-24.04
          sha256sum NOTICES.txt sidenote* >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes ./*
