# A tag such as v1.2.3 drafts a release, with a binary and a VS Code extension for each platform.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    name: ${{ matrix.platform }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    strategy:
      matrix:
        include:
          - { os: ubuntu-24.04, target: x86_64-unknown-linux-gnu, platform: linux-x64 }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu, platform: linux-arm64 }
          - { os: macos-15-intel, target: x86_64-apple-darwin, platform: darwin-x64 }
          - { os: macos-15, target: aarch64-apple-darwin, platform: darwin-arm64 }
          - { os: windows-2025, target: x86_64-pc-windows-msvc, platform: win32-x64, suffix: .exe }
    env:
      TARGET: ${{ matrix.target }}
      PLATFORM: ${{ matrix.platform }}
      BINARY: target/${{ matrix.target }}/release/rexample${{ matrix.suffix }}
    steps:
      - uses: actions/checkout@v6
      - run: rustup toolchain install 1.100 --profile default && rustup default 1.100
      - uses: actions/setup-node@v6
        with:
          node-version: 26
      - name: Build
        env:
          # The C runtime goes inside the binary, because the user's may be old or missing. macOS always has its own.
          # On Linux it is glibc rather than musl, whose allocator is slow on several threads.
          RUSTFLAGS: ${{ runner.os != 'macOS' && '-C target-feature=+crt-static' || '' }}
        run: cargo build --release --locked --target "$TARGET"
      - name: Check that the binary needs no shared library
        if: runner.os == 'Linux'
        run: test "$(readelf --dynamic "$BINARY" | grep -c NEEDED)" = 0
      - name: Check that the binary needs no Visual C++ runtime
        if: runner.os == 'Windows'
        run: test "$(grep -aci 'vcruntime[0-9]*\.dll' "$BINARY")" = 0
      - name: Try the binary
        run: |
          regex=$("$BINARY" infer fixtures/three-lines.txt --context fixtures/app.log)
          "$BINARY" preview --count "$regex" fixtures/app.log
      - name: Check that the tag is the version
        if: github.ref_type == 'tag'
        run: test "$("$BINARY" --version)" = "rexample ${GITHUB_REF_NAME#v}"
      - name: Pack the binary
        run: |
          mkdir dist "rexample-$TARGET"
          cp "$BINARY" README.md LICENSE "rexample-$TARGET"
          if [ "$RUNNER_OS" = Windows ]; then
            7z a "dist/rexample-$TARGET.zip" "rexample-$TARGET"
          else
            tar -czf "dist/rexample-$TARGET.tar.gz" "rexample-$TARGET"
          fi
      - name: Pack the extension
        working-directory: editors/vscode
        run: |
          npm ci
          npm run package -- --server "../../$BINARY" --target "$PLATFORM" --out "../../dist/rexample-$PLATFORM.vsix"
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.platform }}
          path: dist/*
          if-no-files-found: error

  draft:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum rexample-* > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --generate-notes rexample-* SHA256SUMS
