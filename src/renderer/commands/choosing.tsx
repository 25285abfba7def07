import type { CommandId } from '#shared/commands';
import type { ChatStore } from '../chat/chat-store';
import { focusedChat } from '../chat/watched-chats';
import { openDialog } from '../ui/dialog-store';
import { toast } from '../ui/toast-store';
// Not loaded on demand: the keys that follow its shortcut would go to the composer meanwhile.
import Palette from './Palette';
import type { Choice } from './use-entries';
import { whyNot } from './why-not';

export function openPalette(run: (id: CommandId) => void): void {
  openDialog(<Palette choice={null} chat={focusedChat()} run={run} />);
}

/** Opens the palette on the values of one thing. */
export function choose(what: Choice, chat: ChatStore, run: (id: CommandId) => void): void {
  const why = what === 'chat' || what === 'chat-beside' ? null : whyNot(`choose-${what}`, chat.getState());
  if (why === null) openDialog(<Palette choice={what} chat={chat} run={run} />);
  else toast(why);
}
