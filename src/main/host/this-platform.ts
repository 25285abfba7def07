import type { Platform } from '#shared/platform';

const { platform } = process;

/** The system that the app runs on. Any other Unix counts as Linux. */
export const thisPlatform: Platform = platform === 'win32' || platform === 'darwin' ? platform : 'linux';
