import { z } from 'zod';
import type { ChangedFile, ChangeList, FileContents, UndoResult } from '../changes';
import { call } from './call';
import { id, inChat } from './chat';

const setId = z.string().min(1);
const target = z.object({
  setId,
  file: z.string().optional(),
  edits: z.array(z.number().int().nonnegative()).optional(),
  version: z.string().optional(),
});

/** By the key of each file that conflicts. */
const choices = z.array(z.tuple([z.string(), z.enum(['skip', 'overwrite'])])).optional();

export const changeCalls = {
  /** An open set is listed as far as it has got. */
  'changes.list': call(inChat.extend({ setId })).returns<ChangeList>(),
  /** Of the list that was last given for that set. */
  'changes.read': call(inChat.extend({ setId, file: z.string() })).returns<FileContents>(),
  /** This and the next three answer only when no chat works in the folder, or the wait is cancelled. */
  'changes.undo': call(inChat.extend({ target, choices })).returns<UndoResult>(),
  'changes.redo': call(inChat.extend({ target, choices })).returns<UndoResult>(),
  /** Undoes that turn and all later ones, as one step. */
  'changes.undoSince': call(inChat.extend({ turnId: z.string(), choices })).returns<UndoResult>(),
  /** Ends an undo that was cut short, forwards or backwards. */
  'changes.recover': call(
    inChat.extend({ undoId: id, how: z.enum(['finish', 'take-back']), choices }),
  ).returns<UndoResult>(),
  'changes.cancelUndo': call(inChat),
  /** What `changes.undoSince` would put back. */
  'changes.listSince': call(inChat.extend({ turnId: z.string() })).returns<ChangedFile[]>(),
  /** Sends the prompt that a snapshot holds back. Its turn then cannot be undone. */
  'changes.goOn': call(inChat),
};
