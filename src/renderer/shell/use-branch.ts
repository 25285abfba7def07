import { callFiles } from '../chat/calls';
import { useChat } from '../chat/chat-store';
import { useAnswer } from '../ui/use-answer';

/** Asking reads files, perhaps on a server, which should not compete with drawing the chat. */
const AFTER_MS = 300;

const asking = new Map<string, Promise<string | null>>();

function branchOf(folder: string): Promise<string | null> {
  const answer = asking.get(folder) ?? callFiles('files.branch', folder).finally(() => asking.delete(folder));
  asking.set(folder, answer);
  return answer;
}

/** The git branch of the chat's folder, asked again after each turn, which may have changed it. */
export function useBranch(): string | null {
  const folder = useChat((chat) => chat.folder);
  const lastTurn = useChat(({ turns }) => turns.at(-1)?.id);
  const { value } = useAnswer(
    `${folder} ${lastTurn}`,
    async () => ({ folder, branch: folder && (await branchOf(folder)) }),
    AFTER_MS,
  );
  return value?.folder === folder ? value.branch : null;
}
