name: release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  debian:
    runs-on: ubuntu-latest
    container:
      image: rust:1-bookworm
      # The archive's test mounts /proc in a bare system.
      options: --privileged
    steps:
      - uses: actions/checkout@v4
      - run: scripts/package-deb
      - run: scripts/test-archive
      - run: mkdir downloads && cp target/debian/*.deb target/archive/*.tar.* downloads
      - uses: actions/upload-artifact@v4
        with:
          name: debian
          path: downloads
          if-no-files-found: error

  macos:
    runs-on: macos-latest
    steps:
      - uses: actions/checkout@v4
      - run: brew install cmake pkgconf opencv@4 ffmpeg libde265 dav1d dylibbundler
      - name: Build
        env:
          # Room for the longer library paths that are written in below.
          RUSTFLAGS: -C link-arg=-Wl,-headerpad_max_install_names
        run: |
          PKG_CONFIG_PATH="$(brew --prefix opencv@4)/lib/pkgconfig" \
            DYLD_FALLBACK_LIBRARY_PATH="$(xcode-select --print-path)/Toolchains/XcodeDefault.xctoolchain/usr/lib" \
            cargo build --release --locked
      - name: Pack it with its libraries
        run: |
          mkdir tableref
          cp -R target/release/tableref README.md CHANGELOG.md LICENSE docs calibration tableref
          dylibbundler --bundle-deps --create-dir --fix-file tableref/tableref --dest-dir tableref/lib \
            --install-path @executable_path/lib --search-path "$(brew --prefix opencv@4)/lib" \
            --search-path "$(brew --prefix)/lib" </dev/null
          tar czf tableref-macos-arm64.tar.gz tableref
      - run: tableref/tableref judge ubongo fixtures/ubongo/junior.valid.jpg --board fixtures/ubongo/junior.empty.jpg
      - uses: actions/upload-artifact@v4
        with:
          name: macos
          path: tableref-macos-arm64.tar.gz
          if-no-files-found: error

  windows:
    runs-on: windows-latest
    env:
      VCPKGRS_DYNAMIC: "1"
    steps:
      - uses: actions/checkout@v4
      - run: vcpkg install "opencv4[contrib]:x64-windows" ffmpeg:x64-windows "libheif[aom]:x64-windows"
      - name: Build
        run: |
          $env:VCPKG_ROOT = $env:VCPKG_INSTALLATION_ROOT
          $env:Path += ";$env:VCPKG_ROOT\installed\x64-windows\bin"
          cargo build --release --locked
      - name: Pack it with its libraries
        run: |
          New-Item -ItemType Directory tableref
          Copy-Item -Recurse -Destination tableref -Path target\release\tableref.exe, README.md, CHANGELOG.md, LICENSE, docs, calibration
          Copy-Item -Destination tableref -Path "$env:VCPKG_INSTALLATION_ROOT\installed\x64-windows\bin\*.dll"
          Compress-Archive -Path tableref -DestinationPath tableref-windows-x64.zip
      - run: .\tableref\tableref.exe judge ubongo fixtures\ubongo\junior.valid.jpg --board fixtures\ubongo\junior.empty.jpg
      - uses: actions/upload-artifact@v4
        with:
          name: windows
          path: tableref-windows-x64.zip
          if-no-files-found: error

  draft:
    if: github.ref_type == 'tag'
    needs: [debian, macos, windows]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: downloads
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" downloads/* --draft --notes "See CHANGELOG.md before you upgrade."
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
