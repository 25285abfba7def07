name: CI

on:
  push:
    branches: [main]
    tags: ['v*']
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test-and-package:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 24
          cache: npm
      - run: node scripts/task.mjs install
      # Fetched here so that a failed download fails the job, and no other version stands in.
      - name: Fetch the Electron that package.json names
        run: node node_modules/electron/install.js
      - run: npm run lint
      - run: npm run typecheck

      - name: Install what the tests need
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install --yes --no-install-recommends xvfb openssh-server fish zsh tcsh python3-yaml fonts-dejavu-core \
            xdotool x11-xkb-utils libgtk-3-0t64 libnss3 libasound2t64 libgbm1
          sudo mkdir -p /run/sshd
      # Ubuntu denies Chromium's sandbox its user namespaces, and some tests make their own.
      - name: Allow user namespaces
        if: runner.os == 'Linux'
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: npm test
      - run: npm run test:package
        if: runner.os == 'Linux'
      - run: npm run test:windows
        if: runner.os == 'Windows'

      - name: Package, with no certificate
        run: npm run package
        env:
          CSC_IDENTITY_AUTO_DISCOVERY: 'false'
      - name: Check the macOS app
        if: runner.os == 'macOS'
        run: |
          cd dist/mac*/Petasos.app/Contents
          plutil -extract NSLocalNetworkUsageDescription raw Info.plist
          plutil -extract NSMicrophoneUsageDescription raw Info.plist
          test -x Resources/app.asar.unpacked/node_modules/node-pty/prebuilds/darwin-*/spawn-helper
      - uses: actions/upload-artifact@v4
        with:
          name: petasos-${{ runner.os }}
          path: dist/petasos-*
          if-no-files-found: error
      - uses: actions/upload-artifact@v4
        if: failure()
        with:
          name: test-results-${{ runner.os }}
          path: test-results
          if-no-files-found: ignore
