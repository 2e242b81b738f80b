# Builds MicroPython with the firmware in it for each board, and attaches the files to a release.
name: Images

on:
  release:
    types: [published]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        include:
          - { profile: pico, board: RPI_PICO }
          - { profile: pico-w, board: RPI_PICO_W }
          - { profile: pico-2, board: RPI_PICO2 }
          - { profile: pico-2-w, board: RPI_PICO2_W }
          - { profile: pololu-3pi, board: POLOLU_3PI_2040_ROBOT }
          - { profile: xrp, board: SPARKFUN_XRP_CONTROLLER }
    steps:
      - uses: actions/checkout@v4
      - uses: actions/checkout@v4
        with:
          repository: micropython/micropython
          ref: v1.25.0 # the release that the chip tests build too
          path: build/micropython
      - run: |
          sudo apt-get update
          sudo apt-get install --yes cmake gcc-arm-none-eabi libnewlib-arm-none-eabi
          make -C build/micropython/ports/rp2 BOARD=${{ matrix.board }} submodules
          make setup
          .venv/bin/mazebot image --board ${{ matrix.profile }} --micropython build/micropython
      - name: Boot it, on the one board that can be emulated
        if: matrix.profile == 'pico'
        run: make test-image MAZEBOT_IMAGE="$PWD/mazebot-pico.uf2"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.profile }}
          path: mazebot-*.uf2

  attach:
    if: github.event_name == 'release'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: gh release upload "$TAG" mazebot-*.uf2 --repo "$GITHUB_REPOSITORY" --clobber
        env:
          GH_TOKEN: ${{ github.token }}
          TAG: ${{ github.event.release.tag_name }}
