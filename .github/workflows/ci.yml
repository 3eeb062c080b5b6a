name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

defaults:
  run:
    shell: bash

jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 20
      - run: .ci/run

  platform:
    name: ${{ matrix.platform }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        # docs/install.md says why only some are tuned.
        include:
          - { platform: darwin-arm64, runner: macos-15, flags: --tuned }
          - { platform: darwin-x64, runner: macos-15-intel }
          - { platform: linux-arm64-gnu, runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu, flags: --tuned }
          - { platform: linux-arm64-musl, runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-musl }
          - { platform: linux-x64-gnu, runner: ubuntu-24.04, target: x86_64-unknown-linux-gnu, flags: --tuned }
          - { platform: linux-x64-musl, runner: ubuntu-24.04, target: x86_64-unknown-linux-musl }
          - { platform: win32-arm64, runner: windows-11-arm }
          - { platform: win32-x64, runner: windows-2025 }
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      # With no `prepare`: the build comes below, and differs by platform.
      - run: npm pkg delete scripts.prepare && npm ci
      - if: matrix.flags
        run: rustup component add llvm-tools

      - name: Build
        if: runner.os != 'Linux'
        run: npm run build -- ${{ matrix.flags }}
      - name: Build with Zig, for an old glibc or for musl
        if: runner.os == 'Linux'
        run: |
          python3 -m venv "$RUNNER_TEMP/zig"
          "$RUNNER_TEMP/zig/bin/pip" install ziglang==0.17.1 cargo-zigbuild==0.24.1
          rustup target add ${{ matrix.target }}
          PATH="$RUNNER_TEMP/zig/bin:$PATH" npm run cross -- ${{ matrix.flags }} ${{ matrix.platform }}

      - name: Test
        if: ${{ !endsWith(matrix.platform, '-musl') }}
        run: npm test -- --no-build node bun pi
      - name: Test on Alpine
        if: endsWith(matrix.platform, '-musl')
        run: docker run --rm --volume "$PWD:/work" --workdir /work node:24-alpine node --test '__test__/*.test.mjs'

      # Provenance requires that each manifest names the repository that published it.
      - run: npm pkg set repository.type=git "repository.url=git+$GITHUB_SERVER_URL/$GITHUB_REPOSITORY.git"
      - run: npm run dist
      # Tarballs, because an artifact would not keep the helper executable.
      - uses: actions/upload-artifact@v4
        with:
          name: platform-${{ matrix.platform }}
          path: dist/pi-http-native-${{ matrix.platform }}-*.tgz
          if-no-files-found: error
      - uses: actions/upload-artifact@v4
        if: matrix.platform == 'linux-x64-gnu'
        with:
          name: main
          path: dist/pi-http-native-[0-9]*.tgz
          if-no-files-found: error

  publish:
    if: github.ref_type == 'tag'
    needs: [check, platform]
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions:
      id-token: write
    steps:
      - uses: actions/setup-node@v5
        with:
          node-version: 24
          registry-url: https://registry.npmjs.org
      - uses: actions/download-artifact@v5
      - name: Check that the tag names this version
        run: test -f "main/pi-http-native-${GITHUB_REF_NAME#v}.tgz"
      # The main package goes last, so that nobody installs it before its binaries exist.
      - name: Publish
        env:
          NODE_AUTH_TOKEN: ${{ secrets.NPM_TOKEN }}
        run: |
          for tarball in ./platform-*/*.tgz ./main/*.tgz; do
            package=$(tar -xOf "$tarball" package/package.json | jq -r '"\(.name)@\(.version)"')
            # A run that failed halfway can be started again.
            if npm view "$package" version >/dev/null 2>&1; then continue; fi
            npm publish "$tarball" --provenance --access public
          done
