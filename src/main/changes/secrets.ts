const ENV_FILE = /^\.env(\..*)?$/is;
const ENV_SAMPLE = /\.(example|sample|template|tmpl|dist|defaults)$/i;
const KEY_FILE =
  /^id_(rsa|dsa|ecdsa|ed25519)(?!.*\.pub$)([_-][^.]*)?(\.(bak|old))?$|\.(pem|key|p8|p12|pfx|ppk|jks|keystore)$/is;
const KEY_FOLDER = /^\.(ssh|gnupg)$/i;

/** `\xef\xbb\xbf` is a byte order mark. The last form is a Google service account's key. */
const KEY_START =
  /^(\xef\xbb\xbf)?\s*(-+ ?BEGIN [A-Z0-9 ]*PRIVATE KEY|PuTTY-User-Key-File-|AGE-SECRET-KEY-|\{\s*"type":\s*"service_account")/;

/** How much of a file `startsLikeKey` needs. */
export const START_BYTES = 64;

export function hasSecretName(name: string, isFolder: boolean): boolean {
  if (isFolder) return KEY_FOLDER.test(name);
  return ENV_FILE.test(name) ? !ENV_SAMPLE.test(name) : KEY_FILE.test(name);
}

/** `start` is bytes, one to a character. */
export function startsLikeKey(start: string): boolean {
  return KEY_START.test(start);
}
