import type { FilePlace } from '#shared/ipc/files';
import { callFiles } from '../chat/calls';
import { attempt, toast } from '../ui/toast-store';

/** Asks where, and puts a copy of the file there, on this computer. */
export function saveFile({ folder, path }: FilePlace): void {
  attempt(callFiles('files.save', { folder, path }).then((saved) => saved && toast(`Saved to ${saved}`)));
}
