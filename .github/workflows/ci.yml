name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    name: Lints and all tests
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6
      - run: rustup toolchain install 1.100 --profile default && rustup default 1.100
      - uses: actions/setup-node@v6
        with:
          node-version: 26
      - uses: mamba-org/setup-micromamba@v3
      - run: .ci/run

  portable:
    name: The command line and the server on ${{ matrix.os }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        os: [macos-15, windows-2025]
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v6
      - run: rustup toolchain install 1.100 --profile default && rustup default 1.100
      - run: cargo clippy --locked --all-targets -- --deny warnings
      # The commands in the docs are written for GNU tools.
      - run: cargo test --locked --test cli --test lsp -- --skip commands_print_what_the_docs_show
