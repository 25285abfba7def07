import { ClipboardAddon } from '@xterm/addon-clipboard';
import { toast } from '../ui/toast-store';

/** X11's selection for the middle button, which is not the clipboard. */
const PRIMARY_SELECTION = 'p';

/** Lets a program copy by OSC 52, as Hermes's `/copy` does. One that asks what the clipboard holds is told nothing. */
export function writeOnlyClipboard(): ClipboardAddon {
  return new ClipboardAddon(undefined, {
    readText: () => '',
    writeText: (selection: string, text) => {
      // The addon gives no text for data that it cannot decode, which must not empty the clipboard.
      if (text === '' || selection === PRIMARY_SELECTION) return;
      // Any program can do this unasked, so the user is told.
      navigator.clipboard.writeText(text).then(
        () => toast('Copied from the terminal'),
        () => toast("The terminal's text was not copied.", 'Copy it again while this window is in front.'),
      );
    },
  });
}
