import { randomUUID } from 'node:crypto';
import type { Agent } from '#main/hermes/acp/agent';
import { rewindTo } from '#main/hermes/rewind';
import type { Message, Notice } from '#shared/chat';
import { FailureError, isFailure, toFailure } from '#shared/failure';
import { replyText } from '#shared/transcript/model';
import type { ChatReader } from './chat-reader';
import { repeatsLastPrompt, reportsToRepeat, whyNoRewind } from './editing';
import type { Report } from './machine-terms';
import type { Cut } from './timeline/cut';
import type { Timeline } from './timeline/timeline';

interface Parts {
  timeline: Timeline;
  reader: Pick<ChatReader, 'refresh'>;
  report: (report: Report) => void;
  notify: (notice: Notice) => void;
}

/** Takes back, in Hermes and then in the transcript, the turns that a message replaces. */
export class Rewinder {
  constructor(private readonly parts: Parts) {}

  /** If this throws, the message must not be sent. */
  async makeRoomFor(message: Message, turnId: string, agent: Agent): Promise<void> {
    const { timeline, reader, report, notify } = this.parts;
    const cut = timeline.cutBefore(turnId);
    try {
      const whyNot = whyNoRewind(cut, agent.facts) ?? timeline.status.failure?.cause;
      if (!cut || whyNot) throw refusal(whyNot ?? '');
      if (cut.turns.length !== message.removes) throw refusal('The chat has changed since you sent this.');
      if (agent.isViewer) await this.#undoUntilGone(cut, agent);
      else await rewindTo(agent, cut.row);
      await reader.refresh();
      timeline.remove(cut);
      for (const prompt of agent.isViewer ? [] : reportsToRepeat(cut))
        report({ type: 'submitted', message: { ...prompt, id: randomUUID() } });
    } catch (error) {
      const { cause, details } = toFailure(error);
      if (isFailure(error, 'agent-died') || !repeatsLastPrompt(message, cut)) throw refusal(cause, details);
      if (cut?.turns.some((turn) => replyText(turn) !== ''))
        notify({ type: 'remark', text: `This is one more turn, after the earlier answer. ${cause}` });
    }
  }

  /** A gateway counts turns in its own way, so this takes one at a time and looks at the rows in between. */
  async #undoUntilGone({ row }: Cut, agent: Agent): Promise<void> {
    const { timeline, reader } = this.parts;
    let left = row === null ? 0 : timeline.promptsFrom(row);
    while (row !== null && left > 0) {
      const said = await agent.replyTo('/undo');
      await reader.refresh();
      const before = left;
      left = timeline.promptsFrom(row);
      if (left >= before) throw refusal(timeline.status.failure?.cause ?? `Hermes did not take the turn back. ${said}`);
    }
  }
}

function refusal(cause: string, details?: string): FailureError {
  return new FailureError({
    kind: 'refused',
    cause,
    remedy: 'Your message was not sent. You can fork instead.',
    details,
  });
}
