import { type ReactNode, useState } from 'react';
import type { ChatView } from '#shared/chat';
import type { Confirmation } from '#shared/slash';
import { callChat } from '../chat/calls';
import { sendMessage } from '../chat/drafts';
import { whyNot } from '../commands/why-not';
import { openDialog } from '../ui/dialog-store';
import { FormDialog } from '../ui/FormDialog';
import { attempt, toast } from '../ui/toast-store';
import { callComposer, useArriving } from './attaching';

const ERASURES = {
  compress: {
    title: 'Compress this chat',
    action: 'Compress',
    effect: 'Hermes replaces the older messages with a summary, and the chat goes on here.',
  },
  reset: {
    title: 'Reset this chat',
    action: 'Reset',
    effect: 'Hermes forgets every message so far, and the chat goes on here.',
  },
};

export const STILL_ATTACHING = 'Wait until the files are attached.';

export function askToCompact(view: ChatView): void {
  const { id: chatId, can } = view;
  const why = whyNot('compact', view) ?? (useArriving.getState()[chatId]?.length ? STILL_ATTACHING : null);
  if (why !== null) return toast(why);
  const compact = (focus: string): void => attempt(callComposer('composer.compact', { chatId, focus }));
  if (!can.send) return compact('');
  openDialog(
    <FocusSheet
      title="Compact into a fresh chat"
      action="Summarise"
      focus=""
      onSubmit={async (focus) => compact(focus)}
    >
      <p>
        Hermes writes a summary, and a new chat starts from it. You can edit the summary first. This chat stays as it
        is.
      </p>
    </FocusSheet>,
  );
}

export function askToCompress(view: ChatView): void {
  const chatId = view.id;
  const why = whyNot('compress', view);
  if (why !== null) toast(why);
  else attempt(callChat('chat.confirmCompress', { chatId }).then((asked) => askToErase(chatId, asked)));
}

export function askToErase(chatId: string, { erasure, name, argument, takesFocus, erasesRows }: Confirmation): void {
  const { effect, ...labels } = ERASURES[erasure];
  const send = (focus: string): Promise<void> => sendMessage(chatId, { text: `/${name} ${focus}`.trim() });
  openDialog(
    <FocusSheet {...labels} focus={takesFocus || argument !== '' ? argument : null} onSubmit={send}>
      <p>{effect}</p>
      {erasesRows && (
        <p className="warning">
          Hermes also erases those messages from its stored history, so search and its other apps lose them. Petasos
          keeps them in this transcript. Hermes may be restarted first, which ends its shell and background work.
        </p>
      )}
    </FocusSheet>,
  );
}

interface Props {
  title: string;
  action: string;
  /** What the field starts with. Null leaves the field out. */
  focus: string | null;
  onSubmit: (focus: string) => Promise<void>;
  children: ReactNode;
}

function FocusSheet({ title, action, focus: initial, onSubmit, children }: Props): ReactNode {
  const [focus, setFocus] = useState(initial ?? '');
  return (
    <FormDialog title={title} action={action} onSubmit={() => onSubmit(focus)}>
      {children}
      {initial !== null && (
        <label className="field">
          Focus (optional)
          <input className="input" value={focus} onChange={({ target }) => setFocus(target.value)} />
        </label>
      )}
    </FormDialog>
  );
}
