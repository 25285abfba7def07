import '@xterm/xterm/css/xterm.css';
import { FitAddon } from '@xterm/addon-fit';
import { SearchAddon } from '@xterm/addon-search';
import { Unicode11Addon } from '@xterm/addon-unicode11';
import { WebLinksAddon } from '@xterm/addon-web-links';
import { Terminal } from '@xterm/xterm';
import type { terminalCalls, TerminalPushes } from '#shared/ipc/terminal';
import { caller, subscriber } from '../bridge';
import { windowNow } from '../shell/window-store';
import { attempt } from '../ui/toast-store';
import { paintBlocks } from './blocks';
import { writeOnlyClipboard } from './clipboard';
import type { Palette } from './colors';
import { terminalKeyUse } from './terminal-keys';
import type { TerminalTab } from './terminal-store';
import { forgetPrompt, typeAtPrompt } from './type-ahead';

const call = caller<typeof terminalCalls>();

const FONT_PX = 13;

/** One xterm, and the program behind it. */
export class Screen {
  readonly #xterm: Terminal;
  readonly #fit = new FitAddon();
  readonly #search = new SearchAddon();
  readonly #stops: (() => void)[];
  readonly #element = document.createElement('div');
  #palette: Palette;

  constructor(
    private readonly terminalId: string,
    place: HTMLElement,
    palette: Palette,
    onExit: (code: number | null) => void,
  ) {
    const element = this.#element;
    element.className = 'terminal-screen';
    place.append(element);
    const openLink = (_event: MouseEvent, url: string): void => void open(url);
    const xterm = (this.#xterm = new Terminal({
      allowProposedApi: true,
      fontFamily: getComputedStyle(element).getPropertyValue('--font-mono'),
      scrollback: 10_000,
      linkHandler: { activate: openLink },
    }));
    this.#palette = palette;
    this.setPalette(palette);
    for (const addon of [
      this.#fit,
      this.#search,
      new Unicode11Addon(),
      new WebLinksAddon(openLink),
      writeOnlyClipboard(),
    ])
      xterm.loadAddon(addon);
    xterm.unicode.activeVersion = '11';
    xterm.open(element);
    paintBlocks(xterm, () => this.#palette);
    xterm.attachCustomKeyEventHandler((event) => this.#onKey(event));
    xterm.onData((input) => attempt(call('terminal.write', { terminalId, input })));
    xterm.onResize(({ cols, rows }) => attempt(call('terminal.resize', { terminalId, size: { columns: cols, rows } })));

    const sizes = new ResizeObserver(() => this.#refit());
    sizes.observe(element);
    const on = subscriber<TerminalPushes>();
    this.#stops = [
      () => sizes.disconnect(),
      on('terminal.output', ({ terminalId: from, bytes }) => {
        if (from === terminalId)
          xterm.write(bytes, () => attempt(call('terminal.drawn', { terminalId, bytes: bytes.length })));
      }),
      on('terminal.exited', ({ terminalId: from, code }) => {
        if (from !== terminalId) return;
        forgetPrompt(xterm);
        onExit(code);
      }),
    ];
  }

  async start({ launch, provider, chatId }: TerminalTab): Promise<void> {
    const { terminalId } = this;
    const size = (): { columns: number; rows: number } => ({ columns: this.#xterm.cols, rows: this.#xterm.rows });
    this.#refit();
    const { windowsPty } = await call('terminal.open', { terminalId, launch, provider, chatId, size: size() });
    this.#xterm.options.windowsPty = windowsPty;
    // The pane may have changed while the program started.
    await call('terminal.resize', { terminalId, size: size() });
  }

  moveTo(place: HTMLElement): void {
    place.append(this.#element);
  }

  setPalette(palette: Palette): void {
    this.#palette = palette;
    this.#xterm.options.theme = palette.theme;
    this.#xterm.options.minimumContrastRatio = palette.minimumContrast;
  }

  setScale(percent: number): void {
    this.#xterm.options.fontSize = (FONT_PX * percent) / 100;
    this.#refit();
  }

  typeAtPrompt(text: string, onTyped: () => void): () => void {
    return typeAtPrompt(this.#xterm, text, onTyped);
  }

  focus(): void {
    this.#xterm.focus();
  }

  find(words: string, where: 'typing' | 'earlier' | 'later'): void {
    if (where === 'later') this.#search.findNext(words);
    else this.#search.findPrevious(words, { incremental: where === 'typing' });
  }

  dispose(): void {
    for (const stop of this.#stops) stop();
    this.#xterm.dispose();
    attempt(call('terminal.end', { terminalId: this.terminalId }));
  }

  #refit(): void {
    if (this.#element.clientHeight > 0) this.#fit.fit();
  }

  /** Whether xterm is to handle the event. It asks at a key's release too. */
  #onKey(event: KeyboardEvent): boolean {
    const use = terminalKeyUse(event, windowNow().platform, this.#xterm.hasSelection());
    if (use.type === 'xterm') return true;
    if (use.type === 'page' || event.type !== 'keydown') return false;
    event.preventDefault();
    if (use.type === 'send') this.#xterm.input(use.input);
    else {
      attempt(navigator.clipboard.writeText(this.#xterm.getSelection()));
      this.#xterm.clearSelection();
    }
    return false;
  }
}
