import type { TurnEvent } from '#shared/transcript/reducer';

/** What lives only in one Hermes process, and is lost when that ends. */
export class AgentMemory {
  shell = false;
  allowance = false;
  /** A /compact or /reset, which Hermes does not save until the next real turn. */
  unsavedContext = false;
  backgroundWork = false;

  notePrompt(text: string): void {
    if (/^\/(?:compact|compress|reset)\b/.test(text)) this.unsavedContext = true;
    else if (!text.startsWith('/')) this.unsavedContext = false;
  }

  noteEvent(event: TurnEvent): void {
    this.shell ||= event.type === 'tool-started' && event.call.kind === 'execute';
  }

  /** Whether the process may be ended just to make room. */
  get isDispensable(): boolean {
    return !this.unsavedContext && !this.backgroundWork;
  }

  /** What to tell the user after a restart that they did not ask for. */
  restartNote(): string | null {
    const lost = [
      this.shell && "its shell's folder and variables",
      this.allowance && 'what you had allowed for the session',
      this.unsavedContext && 'the last compress or reset',
      this.backgroundWork && 'its background work',
    ].filter((what) => what !== false);
    return lost.length > 0 ? `Hermes was restarted, which dropped ${new Intl.ListFormat('en').format(lost)}.` : null;
  }
}
