import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isSteerNote, isSystemNote } from '../../src/main/demo/notes.ts';

export interface SeenMessage {
  role: string;
  content: string;
}

/** Now and then Hermes has the model look over the chat for things to remember, with these words in its request. */
const MEMORY_REVIEW = 'only call memory and skill management tools';

/**
 * The calls that reached the model, without the system prompt or Hermes's side requests for titles and summaries.
 * It is a file, since the stand-in's model lives in the stand-in's process.
 */
export class ModelLog {
  readonly #path: string;

  constructor(hermesHome: string) {
    this.#path = join(hermesHome, 'model-calls.jsonl');
  }

  record(model: string, conversation: { role: string; content: string | null }[]) {
    const messages = conversation.map(({ role, content }) => ({ role, content: content ?? '' }));
    appendFileSync(this.#path, `${JSON.stringify({ model, messages })}\n`);
  }

  calls(): { model: string; messages: SeenMessage[] }[] {
    const lines = existsSync(this.#path) ? readFileSync(this.#path, 'utf8').split('\n').slice(0, -1) : [];
    return lines.map((line) => JSON.parse(line));
  }

  /** Each prompt as the model got it: Hermes may have joined it to an unanswered one, and a retry repeats it. */
  prompts() {
    return this.calls()
      .map(({ messages }) => messages.at(-1)!)
      .filter(({ role, content }) => role === 'user' && !isSystemNote(content) && !isSteerNote(content))
      .filter(({ content }) => !content.includes(MEMORY_REVIEW))
      .map(({ content }) => content);
  }

  /** The conversation of the last call for a turn, as one `role: content` entry a message. */
  lastSeen() {
    const last = this.calls().findLast(
      ({ messages }) => !messages.some(({ content }) => content.includes(MEMORY_REVIEW)),
    );
    return (last?.messages ?? []).map(({ role, content }) => `${role}: ${content}`);
  }
}
