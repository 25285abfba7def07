/** The systems that differ in ways that matter here. Code takes one as an argument, so that a test can pass each. */
export type Platform = 'linux' | 'darwin' | 'win32';
