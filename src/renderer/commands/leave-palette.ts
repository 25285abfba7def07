// Hands the keyboard from the palette to what was chosen in it, such that no key is lost or goes astray.
import { focusedChat } from '../chat/watched-chats';
import { focusComposer } from '../composer/focus';
import { drawn, typeAhead } from '../shell/held-keys';
import { closeDialog } from '../ui/dialog-store';

/** `linesAhead` is what was typed while the choice waited for its list, with an Enter between each two. */
export async function leavePalette(go: () => void, linesAhead: string[]): Promise<void> {
  await drawn(closeDialog);
  if (document.activeElement === document.body) focusComposer(focusedChat());
  await drawn(go);
  await typeAhead(linesAhead.join('\n'));
}
