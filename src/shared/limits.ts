const MEGABYTE = 1024 * 1024;

export const MAX_IMAGES = 5;
export const MAX_IMAGE_BYTES = 50 * MEGABYTE;
export const MAX_IMAGE_PIXELS = 100_000_000;

/** All the images of one message together, as they are sent. */
export const MAX_MESSAGE_IMAGE_CHARS = 2_000_000;

export const MAX_UPLOAD_BYTES = 50 * MEGABYTE;

/** A longer paste becomes an attached file. */
export const MAX_PASTE_CHARS = 20_000;

/** The most files and folders that `@` searches in one working folder. */
export const MAX_INDEXED_PATHS = 200_000;
