# `npm run package` reads this. See docs/packaging.md.
appId: app.petasos
copyright: MIT licence
artifactName: ${name}-${version}-${os}-${arch}.${ext}
publish: null

directories:
  output: dist
  buildResources: resources
icon: resources/icon.png

files:
  - out/{main,preload,renderer}/**
  # Sources, and binaries for other systems.
  - '!**/node_modules/better-sqlite3/{deps,src,build}/**'
  - '!**/node_modules/better-sqlite3/prebuilds/!(${platform}-${arch}.node)'
  - '!**/node_modules/node-pty/{deps,src,scripts,third_party,node_modules}/**'
  - '!**/node_modules/node-pty/prebuilds/!(${platform}-${arch})/**'
  # sharp's native Linux build clashes with Electron's GLib, so Linux gets only its WebAssembly build.
  - '!**/node_modules/@img/sharp-{linux,libvips-linux}*/**'
  # ssh2's optional accelerators are compiled for the Node that ran npm, not for Electron. It works without them.
  - '!**/node_modules/{cpu-features,nan,buildcheck}/**'
  - '!**/node_modules/ssh2/lib/protocol/crypto/{build,src}/**'

# The system cannot load a library or start a program from inside an archive.
asarUnpack:
  - '**/node_modules/{better-sqlite3,node-pty,@img}/**'
  - '**/node_modules/ssh2/util/pagent.exe'

# Every addon that ships uses Node-API, so one build serves Node and Electron alike.
npmRebuild: false
# It also sets the fuses.
afterPack: scripts/after-pack.mjs

mac:
  target: dmg
  category: public.app-category.developer-tools
  hardenedRuntime: true
  entitlements: resources/entitlements.mac.plist
  entitlementsInherit: resources/entitlements.mac.plist
  # There is no `identity`: '-' would override a certificate. after-pack.mjs sets it where there is none.
  # Electron's own minimum.
  minimumSystemVersion: '13.0'
  extendInfo:
    NSMicrophoneUsageDescription: Petasos uses the microphone while you dictate a message.
    NSLocalNetworkUsageDescription: Petasos reaches your servers over SSH, and Hermes the models and tools on your network.
    # macOS charges what Hermes's tools ask for to Petasos. Without a string it refuses them, and asks nobody.
    NSAppleEventsUsageDescription: Hermes works in apps such as Notes, Messages and Find My when a task needs them.
    NSContactsUsageDescription: Hermes looks people up when a task needs your contacts.
    NSScreenCaptureUsageDescription: Hermes takes a screenshot when a task needs to see an app.
    # macOS 13 reads the first of each pair, and later releases the second.
    NSRemindersUsageDescription: &reminders Hermes reads and changes your reminders when a task needs them.
    NSRemindersFullAccessUsageDescription: *reminders
    NSCalendarsUsageDescription: &calendars Hermes reads and changes your events when a task needs them.
    NSCalendarsFullAccessUsageDescription: *calendars

win:
  target: nsis

nsis:
  oneClick: false
  allowToChangeInstallationDirectory: true

linux:
  target: [AppImage, deb, tar.gz]
  executableName: petasos
  category: Development
  syncDesktopName: true
  # A .deb must name a maintainer and a home page. These are placeholders, in a reserved domain.
  maintainer: Petasos <petasos@example.org>
  # In an AppImage this replaces electron-builder's own, which adds --no-sandbox unasked where the sandbox cannot start.
  extraFiles:
    - from: resources/linux/AppRun
      to: AppRun
appImage:
  # The default puts --no-sandbox in the desktop entry.
  executableArgs: []
extraMetadata:
  homepage: https://example.org/petasos
