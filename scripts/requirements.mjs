// @ts-check
import { release } from 'node:os';
import { fail, output } from './programs.mjs';

/** Darwin 22 is macOS 13. */
const OLDEST_DARWIN = 22;

/**
 * Why Petasos cannot be set up on this Node and system, if it cannot.
 * @param {{ node: string, requiresEsm?: boolean, platform: NodeJS.Platform, arch: string, kernel: string, libc?: string | null }} system
 */
export function unmetRequirement({ node, requiresEsm, platform, arch, kernel, libc }) {
  // Electron's installer loads an ES module with require().
  if (!requiresEsm) {
    const [major = 0, minor = 0] = node.split('.').map(Number);
    const hasIt = major > 22 || (major === 22 && minor >= 12) || (major === 20 && minor >= 19);
    return hasIt
      ? `Node ${node} has require() of ES modules turned off, and Electron's installer needs it. Take that flag out of NODE_OPTIONS.`
      : `Node 22.12 or later is needed, or a Node 20 from 20.19 on. This is ${node}.`;
  }
  if (arch !== 'x64' && arch !== 'arm64') return `Electron is built for x64 and arm64 only, and this Node is ${arch}.`;
  if (platform === 'darwin' && parseInt(kernel) < OLDEST_DARWIN) return 'Electron needs macOS 13 or later.';
  // better-sqlite3's prebuilt addon asks for this, which is more than Electron does.
  const glibcMinor = /^glibc 2\.(\d+)/.exec(libc ?? '')?.[1];
  if (glibcMinor && Number(glibcMinor) < 34)
    return `glibc 2.34 or later is needed, as in Ubuntu 22.04 and Debian 12. This system has 2.${glibcMinor}.`;
  return null;
}

export function checkRequirements() {
  const { versions, features, platform, arch } = process;
  const requiresEsm = features.require_module;
  const libc = platform === 'linux' ? output(['getconf', 'GNU_LIBC_VERSION']) : null;
  const unmet = unmetRequirement({ node: versions.node, requiresEsm, platform, arch, kernel: release(), libc });
  if (unmet) fail(unmet);
}
