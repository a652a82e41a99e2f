name: Test

on:
  push:
    branches: [main]
  pull_request:
  schedule:
    - cron: "17 5 * * 1"  # a library's new release can drop a system's wheels
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

defaults:
  run:
    shell: bash

jobs:
  checks:
    name: Lint, types, docs and tests, with browsers
    runs-on: ubuntu-24.04
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - run: .ci/run

  wheels:
    name: No system needs a compiler
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: astral-sh/setup-uv@v7
      - run: uv run --no-project scripts/test_wheels.py

  tests:
    name: Tests on ${{ matrix.system }}, Python ${{ matrix.python }}
    runs-on: ${{ matrix.system }}
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        include:
          - { system: windows-2025, python: "3.11" }
          - { system: windows-2025, python: "3.14" }
          - { system: macos-15, python: "3.12" }
          - { system: macos-15, python: "3.14" }
          - { system: macos-15-intel, python: "3.13" }
          - { system: ubuntu-24.04-arm, python: "3.12" }
          - { system: ubuntu-24.04, python: "3.14" }
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: astral-sh/setup-uv@v7
        with:
          python-version: ${{ matrix.python }}
      - run: uv sync --extra test
      # Without CI, the tests of a browser that is missing are skipped. `checks` runs them all.
      - run: env -u CI uv run --no-sync pytest -n auto
      - name: Build models for the other systems to open
        run: uv run --no-sync scripts/test_portability.py models
      - uses: actions/upload-artifact@v6
        with:
          name: models-${{ matrix.system }}-${{ matrix.python }}
          path: |
            models
            !models/texts
          retention-days: 1

  portability:
    name: Every system's models on ${{ matrix.system }}
    needs: tests
    runs-on: ${{ matrix.system }}
    timeout-minutes: 20
    strategy:
      fail-fast: false
      matrix:
        system: [windows-2025, macos-15, ubuntu-24.04]
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: astral-sh/setup-uv@v7
        with:
          python-version: "3.14"
      - uses: actions/download-artifact@v6
        with:
          pattern: models-*
          merge-multiple: true
          path: models
      - run: uv run scripts/test_portability.py models
