import type { SessionUpdate } from '@agentclientprotocol/sdk/unstable';
import type { Log } from '#shared/log';
import type { TurnEvent } from '#shared/transcript/reducer';
import { isQueuedNotice, isSpinnerText, isStartupWarning, isSteerNotice, type Quirks } from '../quirks';
import { ToolCards } from './tool-cards';
import type { Heard } from './turn-verdict';

/** Reads a session's updates as transcript events, leaving out what Hermes sends as the model's words and is not. */
export class TurnReader {
  readonly cards = new ToolCards();
  /** Since the last prompt. */
  heard = nothingHeard();
  unansweredSteers = 0;
  /** Whether the agent has been seen to give the model's words a `messageId`. */
  marksMessages = false;
  /** The message whose text came last, with no tool call or reasoning since. */
  #messageId: string | null = null;

  constructor(
    private readonly quirks: Quirks,
    private readonly log: Log,
  ) {}

  beginTurn(): void {
    this.heard = nothingHeard();
    this.unansweredSteers = 0;
    this.#messageId = null;
    this.cards.beginTurn();
  }

  read(update: SessionUpdate): TurnEvent[] {
    switch (update.sessionUpdate) {
      case 'agent_message_chunk':
        return update.content.type === 'text' ? this.#readText(update.content.text, update.messageId ?? null) : [];
      case 'agent_thought_chunk': {
        if (update.content.type !== 'text' || this.quirks.spinnerThoughts) return [];
        this.#messageId = null;
        return isSpinnerText(update.content.text) ? [] : [{ type: 'reasoning', text: update.content.text }];
      }
      case 'tool_call':
        this.heard.hadTools = true;
        this.#messageId = null;
        return this.cards.start(update);
      case 'tool_call_update':
        return this.cards.update(update);
      default:
        return [];
    }
  }

  #readText(text: string, messageId: string | null): TurnEvent[] {
    const { heard } = this;
    if (isQueuedNotice(text)) {
      heard.queued = true;
      return [];
    }
    if (this.unansweredSteers > 0 && isSteerNotice(text)) {
      this.unansweredSteers--;
      return [];
    }
    if (!heard.hadText && isStartupWarning(text)) {
      this.log('hermes', text.trim());
      return [];
    }
    const follows = messageId !== null && this.#messageId !== null;
    const goesOn = follows && messageId === this.#messageId;
    const joint = follows && !goesOn && !heard.lastChunk.endsWith('\n\n') && !text.startsWith('\n\n') ? '\n\n' : '';
    this.marksMessages ||= messageId !== null;
    this.#messageId = messageId;
    heard.beforeLastChunk = goesOn ? heard.beforeLastChunk + heard.lastChunk : '';
    heard.chunks++;
    heard.lastChunk = text;
    heard.hadText ||= text.trim() !== '';
    return [{ type: 'text', text: joint + text }];
  }
}

function nothingHeard(): Heard {
  return {
    chunks: 0,
    lastChunk: '',
    beforeLastChunk: '',
    hadText: false,
    hadTools: false,
    queued: false,
    cancelled: false,
    output: [],
  };
}
