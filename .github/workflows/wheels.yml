# The wheels are made as `./run cross` makes them, and then tried on the real systems. The conda
# package is built on the system that it is for.
name: wheels

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        platform: [linux-64, linux-aarch64, win-64, osx-arm64]
    runs-on: ubuntu-24.04
    container: debian:12
    steps:
      - run: apt-get update && apt-get install -y bzip2 ca-certificates curl git python3-venv xz-utils
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
          micromamba-binary-path: /usr/local/bin/micromamba
      - run: packaging/build_wheel.sh ${{ matrix.platform }} dist
      - uses: actions/upload-artifact@v4
        with:
          name: wheel-${{ matrix.platform }}
          path: dist/*.whl

  inputs:
    runs-on: ubuntu-24.04
    needs: build
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - uses: actions/download-artifact@v4
        with:
          name: wheel-linux-64
          path: dist
      - run: pip install -r tests/requirements.txt dist/*.whl
      - run: python tests/installed/write_inputs.py inputs
      # The other systems must open the models that this leaves, and fit the same cells.
      - run: python tests/installed/check_installed.py inputs linux-64 retino
      - uses: actions/upload-artifact@v4
        with:
          name: inputs
          path: inputs

  test:
    needs: inputs
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: ubuntu-24.04-arm, platform: linux-aarch64 }
          - { runner: windows-2025, platform: win-64 }
          - { runner: macos-15, platform: osx-arm64 }
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - uses: actions/download-artifact@v4
        with:
          name: wheel-${{ matrix.platform }}
          path: dist
      - uses: actions/download-artifact@v4
        with:
          name: inputs
          path: inputs
      - run: pip install dist/*.whl
      - run: python tests/installed/check_installed.py inputs ${{ matrix.platform }} retino

  conda:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, macos-15]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v4
      - uses: prefix-dev/rattler-build-action@v0.2.34
        with:
          recipe-path: packaging/conda/recipe.yaml
          artifact-name: conda-${{ matrix.runner }}
