// @ts-check
import { FuseV1Options as Fuse, FuseVersion } from '@electron/fuses';

/** @type {import('@electron/fuses').FuseConfig} */
export const FUSES = {
  version: FuseVersion.V1,
  // The demo's stand-in runs as ELECTRON_RUN_AS_NODE, and node-pty forks a Node process on Windows.
  [Fuse.RunAsNode]: true,
  // There are no cookies, and this would ask for the keychain at every launch.
  [Fuse.EnableCookieEncryption]: false,
  // The environment must not put code into the app, which holds the user's SSH secrets.
  [Fuse.EnableNodeOptionsEnvironmentVariable]: false,
  // Nor may --inspect. Tests drive the packaged app through its pages instead.
  [Fuse.EnableNodeCliInspectArguments]: false,
  // A changed archive is refused, on macOS and Windows. Linux has no such check.
  [Fuse.EnableEmbeddedAsarIntegrityValidation]: true,
  // Or a folder beside the archive would get round that check.
  [Fuse.OnlyLoadAppFromAsar]: true,
  // We make no snapshot of our own.
  [Fuse.LoadBrowserProcessSpecificV8Snapshot]: false,
  // An earlier release's page was a file: page, and its storage is read once to be carried over.
  [Fuse.GrantFileProtocolExtraPrivileges]: true,
  // The ninth fuse, WasmTrapHandlers, has no key here. It stays on: sharp's WebAssembly is faster for it.

  // Setting fuses breaks Electron's signature, and Apple silicon runs nothing unsigned.
  // This covers the builds that electron-builder will not sign, such as a pull request's.
  resetAdHocDarwinSignature: true,
};
