# Builds and tests all that a release offers. Only a tag such as v0.3.0 publishes it: the files as
# a GitHub release, and the static page on Pages. docs/install.md has the two settings that it needs.
name: Release
on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:
permissions:
  contents: read
defaults:
  run:
    shell: bash

jobs:
  # The page, the zip, and the sources of the libraries that the wheels link.
  debian:
    runs-on: ubuntu-24.04
    container: debian:12
    steps:
      - run: apt-get update && apt-get install -y bzip2 ca-certificates git
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - name: Check that the tag is the version
        if: github.ref_type == 'tag'
        run: grep -F "project(vivace VERSION ${GITHUB_REF_NAME#v} " CMakeLists.txt
      - uses: actions/setup-node@v6
        with:
          node-version: 22
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
          generate-run-shell: false
      - run: ./dev test browser windows
      - name: Pack what the wheels take in
        run: |
          tools/windows/windows.sh libraries
          tar --dereference -czf inputs.tar.gz build/sources dist/vivace.js
      - uses: actions/upload-artifact@v6
        with:
          name: inputs
          path: inputs.tar.gz
      - uses: actions/upload-artifact@v6
        with:
          name: release-zip-and-page
          path: |
            dist/*.zip
            dist/vivace.html
            dist/vivace.js
      - run: cp dist/vivace.html dist/vivace.js dist/web
      - uses: actions/upload-pages-artifact@v4
        with:
          path: dist/web

  # pyproject.toml has the options.
  wheels:
    needs: debian
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-15-intel, windows-2025]
    runs-on: ${{ matrix.system }}
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v7
        with:
          name: inputs
      - run: tar -xzf inputs.tar.gz
      - name: Install the compiler that the zip is built with
        if: runner.os == 'Windows'
        uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-root-path: ${{ runner.temp }}/conda
          environment-name: gcc
          create-args: gcc=14 gxx=14 ninja
          init-shell: none
      - if: runner.os == 'Windows'
        run: cygpath -w "$RUNNER_TEMP/conda/envs/gcc/Library/bin" >>"$GITHUB_PATH"
      - uses: pypa/cibuildwheel@v4.2.0
      - uses: actions/upload-artifact@v6
        with:
          name: release-wheels-${{ matrix.system }}
          path: wheelhouse/*.whl

  # Wine is not Windows.
  zip:
    needs: debian
    runs-on: windows-2025
    steps:
      - uses: actions/download-artifact@v7
        with:
          name: release-zip-and-page
      - run: |
          unzip -q vivace-*.zip
          ./vivace.exe run acorn -n 5206 -o ash.rle
          ./vivace.exe info ash.rle --json | jq --exit-status '.population == 633'

  homebrew:
    runs-on: macos-15
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      # With CI set, a test would fail for lack of Golly.
      - run: CI='' /bin/bash dev test

  publish:
    if: github.event_name == 'push' && github.ref_type == 'tag'
    needs: [wheels, zip, homebrew]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.pages.outputs.page_url }}
    steps:
      - uses: actions/download-artifact@v7
        with:
          pattern: release-*
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes ./*
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
      - id: pages
        uses: actions/deploy-pages@v4
