// Loaded through Vite, since the host has an import that only a bundler resolves.
export { SnapshotStore } from '#main/changes/snapshot-store';
export { LocalHost } from '#main/host/local/local-host';
