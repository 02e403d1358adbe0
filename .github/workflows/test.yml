name: test

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: 25
      - name: Install the tools that the tests drive (Linux)
        if: runner.os == 'Linux'
        run: sudo apt-get update -qq && sudo apt-get install -y -qq tmux xvfb zsh
      - name: Install the tools that the tests drive (macOS)
        if: runner.os == 'macOS'
        run: brew install tmux
      - run: ./jbang tests/check.java
        if: runner.os == 'Linux'
      # On macOS this also runs the bindings against the real frameworks.
      - run: ./jbang tests/run.java
