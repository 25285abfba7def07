import type { TurnEvent } from '#shared/transcript/reducer';

/** What lives only in one Hermes process, and is lost when that ends. */
export class AgentMemory {
  shell = false;
  allowance = false;
  backgroundWork = false;

  noteEvent(event: TurnEvent): void {
    this.shell ||= event.type === 'tool-started' && event.call.kind === 'execute';
  }

  /** What to tell the user after a restart that they did not ask for. */
  restartNote(): string | null {
    const lost = [
      this.shell && "its shell's folder and variables",
      this.allowance && 'what you had allowed for this chat',
      this.backgroundWork && 'its background work',
    ].filter((what) => what !== false);
    return lost.length > 0 ? `Hermes was restarted, which dropped ${new Intl.ListFormat('en').format(lost)}.` : null;
  }
}
