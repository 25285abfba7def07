// A chat that began on another surface of Hermes goes on here in a copy.
import type { Agent } from '#main/hermes/acp/agent';
import { copySession } from '#main/hermes/rewind';
import type { ChatDetails } from './chat-details';
import type { ChatReader } from './chat-reader';
import type { Timeline } from './timeline/timeline';

interface Parts {
  details: ChatDetails;
  timeline: Timeline;
  reader: Pick<ChatReader, 'refresh'>;
  /** Throws if the store cannot be written. */
  save: () => void;
}

/** Moves the chat to a copy of its session, which the agent can then load. */
export async function moveToCopy({ details, timeline, reader, save }: Parts, agent: Agent, cwd: string): Promise<void> {
  await reader.refresh();
  const { original } = details;
  if (!original) return;
  const { sessionId, isPartial } = await copySession(agent, { from: original.sessionId, cwd });
  if (isPartial) {
    await timeline.loadAll();
    timeline.copyRows(() => true);
    save();
  }
  details.moveTo(sessionId, original);
  timeline.forgetSession();
  await reader.refresh();
}
