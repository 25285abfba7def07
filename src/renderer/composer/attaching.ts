import { create } from 'zustand';
import { FailureError } from '#shared/failure';
import type { composerCalls } from '#shared/ipc/composer';
import { MAX_IMAGE_BYTES, MAX_IMAGES, MAX_MESSAGE_IMAGE_CHARS, MAX_UPLOAD_BYTES } from '#shared/limits';
import { type Attachment, imagesOf } from '#shared/transcript/model';
import { caller, pathOf } from '../bridge';
import type { ChatStore } from '../chat/chat-store';
import { draftOf, editDraft } from '../chat/drafts';
import { windowNow } from '../shell/window-store';
import { attempt } from '../ui/toast-store';

export const callComposer = caller<typeof composerCalls>();

/** The names of files on their way into each chat's draft. */
export const useArriving = create<Record<string, string[]>>(() => ({}));

const IMAGE_NAME = /\.(?:png|jpe?g|jfif|webp|gif|avif|tiff?|hei[cf]|bmp)$/i;

/** One at a time, so that the count of images holds and only one decoder runs. */
let queue = Promise.resolve();

/** For a drop or a paste, which can also bring folders. */
export function attachTransfer(chat: ChatStore, { items }: DataTransfer): void {
  for (const item of items) {
    const file = item.getAsFile();
    if (file) attachFiles(chat, [file], item.webkitGetAsEntry()?.isDirectory);
  }
}

export function attachFiles(chat: ChatStore, files: Iterable<File>, areFolders = false): void {
  const { id: chatId, can } = chat.getState();
  for (const file of files) {
    useArriving.setState((all) => ({ [chatId]: [...(all[chatId] ?? []), file.name] }));
    const isImage = !areFolders && IMAGE_NAME.test(file.name);
    const attached = queue
      .then(() => (isImage ? attachImage(chatId, file, can.attachImages) : attachFile(chatId, file, areFolders)))
      .finally(() => useArriving.setState((all) => ({ [chatId]: all[chatId]?.slice(1) ?? [] })));
    attempt(attached);
    queue = attached.catch(() => undefined);
  }
}

/** Null removes it. */
export function replaceAttachment(chatId: string, id: string, next: Attachment | null): void {
  editDraft(chatId, {
    attachments: draftOf(chatId).attachments.flatMap((old) => (old.id === id ? (next ?? []) : old)),
  });
}

function add(chatId: string, attachment: Attachment): void {
  editDraft(chatId, { attachments: [...draftOf(chatId).attachments, attachment] });
}

async function attachImage(chatId: string, file: File, isTaken: boolean): Promise<void> {
  const { name } = file;
  if (!isTaken) throw refused(`This Hermes takes no images, so ${name} was left out.`);
  if (imagesOf(draftOf(chatId)).length >= MAX_IMAGES)
    throw refused(`A message takes at most ${MAX_IMAGES} images, so ${name} was left out.`);
  const given = await read(file, MAX_IMAGE_BYTES);
  const bytes = /\.bmp$/i.test(name) && given.length > 0 ? await bmpAsPng(file) : given;
  const url = await callComposer('composer.prepareImage', { name, bytes, maxChars: MAX_MESSAGE_IMAGE_CHARS });
  add(chatId, { type: 'image', id: crypto.randomUUID(), name, url });

  const images = imagesOf(draftOf(chatId));
  if (images.reduce((sum, image) => sum + image.url.length, 0) <= MAX_MESSAGE_IMAGE_CHARS) return;
  const maxChars = MAX_MESSAGE_IMAGE_CHARS / images.length;
  for (const image of images.filter((large) => large.url.length > maxChars)) {
    const jpeg = Uint8Array.fromBase64(image.url.slice(image.url.indexOf(',') + 1));
    replaceAttachment(chatId, image.id, {
      ...image,
      url: await callComposer('composer.prepareImage', { name: '', bytes: jpeg, maxChars }),
    });
  }
}

/** The image decoder of the main process reads no BMP, and the page does. */
async function bmpAsPng(file: File): Promise<Uint8Array<ArrayBuffer>> {
  try {
    const bitmap = await createImageBitmap(file);
    const canvas = new OffscreenCanvas(bitmap.width, bitmap.height);
    canvas.getContext('bitmaprenderer')?.transferFromImageBitmap(bitmap);
    return await (await canvas.convertToBlob()).bytes();
  } catch {
    throw refused(`${file.name} is damaged, or is not a BMP, so it was left out.`);
  }
}

async function attachFile(chatId: string, file: File, isFolder: boolean): Promise<void> {
  const { name } = file;
  const here = windowNow().server.kind === 'remote' ? '' : pathOf(file);
  if (isFolder && !here) {
    const cause = `${name} is a folder, which cannot be copied to a server, so it was left out.`;
    throw refused(cause, 'Attach the files in it, or an archive of it.');
  }
  const path = here || (await callComposer('composer.upload', { name, bytes: await read(file, MAX_UPLOAD_BYTES) }));
  add(chatId, { type: 'file', id: crypto.randomUUID(), name, path });
}

async function read(file: File, maxBytes: number): Promise<Uint8Array<ArrayBuffer>> {
  if (file.size > maxBytes)
    throw refused(`${file.name} is larger than ${maxBytes / 1024 / 1024} MB, so it was left out.`);
  return file.bytes().catch(() => {
    throw refused(`${file.name} could not be read, so it was left out.`, 'Check that it is a file that you can open.');
  });
}

function refused(cause: string, remedy = 'Your draft is unchanged.'): FailureError {
  return new FailureError({ kind: 'limit', cause, remedy });
}
