import { Network } from 'lucide-react';
import type { ReactNode } from 'react';
import { useChatStore } from '../chat/chat-store';
import { attempt } from '../ui/toast-store';
import { FileMessage } from './FileMessage';
import { allowShare } from './use-file-version';

/** A link's label can say anything, so the computer is named before it is contacted. */
export function OnOtherComputer({ machine, root }: { machine: string; root: string }): ReactNode {
  const chat = useChatStore();
  return (
    <FileMessage
      icon={Network}
      title="This file is on another computer"
      action={
        <button type="button" className="button" onClick={() => attempt(allowShare(chat, root))}>
          Connect to {machine}
        </button>
      }
    >
      Opening it contacts {machine}, and may log you in there. This window will then show any file in {root}.
    </FileMessage>
  );
}
