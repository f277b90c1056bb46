# A tag publishes a release. A run by hand builds the same files and publishes nothing.
# The logic is in .ci/release; see docs/releasing.md.
name: Release

on:
  push:
    tags: ["v[0-9]*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  version:
    runs-on: ubuntu-24.04
    timeout-minutes: 5
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - name: Check that the versions agree
        run: .ci/release/version ${TAG:+"$TAG"}
        env:
          TAG: ${{ github.ref_type == 'tag' && github.ref_name || '' }}

  build:
    needs: version
    strategy:
      matrix:
        include:
          # The image is Debian 12, whose glibc is older than the runners', so Linux builds there.
          - {runner: ubuntu-24.04, container: "rust:1.95-bookworm", components: true}
          - {runner: ubuntu-24.04-arm, container: "rust:1.95-bookworm"}
          - {runner: macos-15-intel, container: ""}
          - {runner: macos-15, container: ""}
    runs-on: ${{ matrix.runner }}
    container: ${{ matrix.container }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - run: rustup toolchain install
      - run: cargo build --release --locked
      - run: .ci/release/check-binary target/release/foghorn
      - run: .ci/package target/release/foghorn target/dist
      - if: matrix.components
        run: .ci/release/components target/dist
      - uses: actions/upload-artifact@v7
        with:
          name: build-${{ matrix.runner }}
          path: target/dist
          if-no-files-found: error

  assemble:
    needs: build
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v8
        with:
          pattern: build-*
          merge-multiple: true
          path: target/dist
      - run: .ci/release/chart target/dist
      - run: .ci/release/krew target/dist
      - run: .ci/release/checksums target/dist
      - run: docker buildx create --use
      - run: .ci/release/image target/dist
      - uses: actions/upload-artifact@v7
        with:
          name: release
          path: target/dist
          if-no-files-found: error

  # Only this job may write, and it runs no compiler and no dependency's code.
  publish:
    if: github.event_name == 'push'
    needs: assemble
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions:
      contents: write
      packages: write
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v8
        with:
          name: release
          path: target/dist
      - run: docker buildx create --use
      - name: Publish the image and the release
        run: |
          docker login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<<"$GH_TOKEN"
          .ci/release/publish "$GITHUB_REF_NAME" target/dist
        env:
          GH_TOKEN: ${{ github.token }}
