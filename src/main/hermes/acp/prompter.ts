import { setTimeout as sleep } from 'node:timers/promises';
import type { ContentBlock, SessionUpdate } from '@agentclientprotocol/sdk/unstable';
import { z } from 'zod';
import type { SessionFacts } from '#shared/chat';
import type { Listeners } from '#shared/listeners';
import { parseSlash } from '#shared/slash';
import { imagesOf, type Prompt } from '#shared/transcript/model';
import { wordingOf } from '#shared/wording';
import { isOwnCommand, isSkill, modelSwitchedTo, savesErasureOnlyFirst, withAdvertisedName } from '../commands';
import { isSteerNotice } from '../quirks';
import type { AgentEvent } from './agent-event';
import { type AgentProcess, Refusal } from './agent-process';
import type { Greeting } from './greeting';
import type { OpenRequests } from './open-requests';
import type { SessionSettings } from './session-settings';
import { skillMeta, type SkillReport, skillTexts, withSkillReport } from './skill-prompt';
import { isClosing } from './tool-cards';
import type { TurnReader } from './turn-reader';
import { type Answer, judgeTurn, judgeViewedTurn, type Verdict } from './turn-verdict';

/** stderr is a pipe of its own, so the reason for a failed turn can come just after the answer. */
const STDERR_LAG_MS = 50;

const promptAnswer = z.object({
  stopReason: z.string(),
  usage: z.object({ totalTokens: z.number() }).nullish().catch(null),
  _meta: skillMeta,
});

interface Prompted {
  sessionId: string;
  peer: AgentProcess;
  greeting: Greeting;
  facts: Partial<SessionFacts>;
  isViewer: boolean;
  requests: OpenRequests;
  settings: SessionSettings;
  events: Listeners<AgentEvent>;
}

/** An agent's turns: sends each prompt, reads what comes back, and judges how it ended. */
export class Prompter {
  /** Whether any turn of this process has left work running. */
  hasBackgroundWork = false;
  /** Hermes reports tokens as a running total since it built the agent. Null where turns ran that we did not count. */
  #tokensSoFar: number | null = 0;
  #hasRunTurn = false;
  /** Null while no prompt awaits its answer. */
  #steers: Promise<unknown>[] | null = null;
  /** The text of the prompt that is running, until its steers too have their answers. */
  #running: string | null = null;

  constructor(
    private readonly agent: Prompted,
    public reader: TurnReader,
    private readonly learn: (facts: Partial<SessionFacts>) => void,
  ) {}

  /** Whether what it says now is in answer to a prompt of ours. */
  get isPrompted(): boolean {
    return this.#running !== null;
  }

  get startedBackgroundWork(): boolean {
    return this.reader.cards.startedBackgroundWork;
  }

  /** Whether a compress or a reset that is sent now would outlast this process. */
  get wouldSaveErasure(): boolean {
    return !this.#hasRunTurn || !savesErasureOnlyFirst(this.#advertised);
  }

  get #advertised(): Partial<SessionFacts> {
    return { ...this.agent.facts, version: this.agent.greeting.version };
  }

  /** Rejects only if the process goes away. */
  async prompt(prompt: Prompt): Promise<Verdict> {
    this.reader.beginTurn();
    const { heard } = this.reader;
    const stopListening = this.agent.peer.onOutput.add((line) => {
      if (heard.output.push(line) > 100) heard.output.shift();
    });
    try {
      const text = (this.#running = withAdvertisedName(wordingOf(prompt), this.#advertised));
      this.#hasRunTurn ||= !isOwnCommand(text, this.#advertised);
      const images = imagesOf(prompt).map(({ url }) => imageBlock(url));
      const texts = isSkill(prompt.sentAs ?? prompt.text, this.#advertised) ? skillTexts(prompt) : [text];
      this.#steers = [];
      const answer = await this.#answerTo([...texts.filter(Boolean).map(textBlock), ...images]);
      // A steer that crossed the turn's end runs as a prompt, and no other may go out until that is over.
      const steers = this.#steers;
      this.#steers = null;
      await Promise.all(steers);
      const verdict = await this.#judge(answer);
      if (answer.skill) return { ...verdict, end: withSkillReport(verdict.end, answer.skill, prompt) };
      const modelId = modelSwitchedTo(text, heard.lastChunk);
      if (modelId === null) return verdict;
      this.learn({ modelId });
      return { ...verdict, modelId };
    } finally {
      this.#running = null;
      stopListening();
    }
  }

  /** False if no turn is running, in which case nothing is sent. */
  steer(guidance: string): boolean {
    if (!this.#steers || this.reader.heard.cancelled) return false;
    this.reader.unansweredSteers++;
    this.#steers.push(this.#answerTo([textBlock(`/steer ${guidance}`)]).catch(() => null));
    return true;
  }

  async steersTaken(): Promise<void> {
    await Promise.all(this.#steers ?? []);
  }

  cancel(): void {
    this.reader.heard.cancelled = true;
    this.agent.peer.notify('session/cancel', { sessionId: this.agent.sessionId });
  }

  /** To be called when a turn that we did not send has ended. */
  endedElsewhere(): void {
    this.reader.beginTurn();
    this.#tokensSoFar = null;
  }

  /** Hermes has built its agent anew, as for another model, and counts from nothing. */
  restartTokenCount(): void {
    this.#tokensSoFar &&= 0;
  }

  /** A turn may be under way in a session that a viewer has loaded. Its open calls are what requests are about. */
  catchUp(updates: SessionUpdate[]): void {
    for (const update of updates) this.reader.read(update);
    this.#tokensSoFar = null;
  }

  read(update: SessionUpdate): void {
    const remark = this.#remarkIn(update);
    // What it says of a change of settings, its answer says too.
    if (remark !== null)
      return this.agent.settings.isChanging ? undefined : this.agent.events.emit({ type: 'remark', text: remark });
    if (update.sessionUpdate === 'tool_call_update' && isClosing(update))
      this.agent.requests.cardClosed(update.toolCallId);
    for (const event of this.reader.read(update)) this.agent.events.emit({ type: 'turn', event });
    this.hasBackgroundWork ||= this.startedBackgroundWork;
  }

  async #judge(answer: Answer): Promise<Verdict> {
    const { heard, cards } = this.reader;
    if (this.agent.isViewer) {
      cards.forgetCalls();
      return judgeViewedTurn(heard, answer);
    }
    for (const id of this.agent.requests.ofTurn) this.agent.requests.withdraw(id);
    if ('tokens' in answer && answer.tokens === undefined) await sleep(STDERR_LAG_MS);
    const { quirks, canLoad, canResume } = this.agent.greeting;
    const verdict = judgeTurn(heard, answer, quirks);
    // A new process that cannot load the session would be worse than this one.
    return canLoad || canResume ? verdict : { ...verdict, needsRestart: false };
  }

  async #answerTo(prompt: ContentBlock[]): Promise<Answer & { skill?: SkillReport | null }> {
    try {
      const parsed = promptAnswer.safeParse(
        await this.agent.peer.request('session/prompt', { sessionId: this.agent.sessionId, prompt }),
      );
      if (!parsed.success) return { error: 'Its answer to the prompt could not be read.' };
      const before = this.#tokensSoFar;
      const total = (this.#tokensSoFar = parsed.data.usage?.totalTokens ?? before);
      // A total that fell means that Hermes rebuilt the agent, as a typed /model does.
      const spent = total === null || before === null ? 0 : total < before ? total : total - before;
      return { stopReason: parsed.data.stopReason, tokens: spent > 0 ? spent : undefined, skill: parsed.data._meta };
    } catch (error) {
      if (error instanceof Refusal) return { error: error.message };
      throw error;
    }
  }

  /** A gateway's own words have no `messageId`. They are the reply only where the prompt was a command. */
  #remarkIn(update: SessionUpdate): string | null {
    if (update.sessionUpdate !== 'agent_message_chunk' || update.messageId || update.content.type !== 'text')
      return null;
    const { text } = update.content;
    const marksMessages = this.reader.marksMessages || this.agent.settings.hasOptions;
    return this.agent.isViewer && marksMessages && !parseSlash(this.#running ?? '') && !isSteerNotice(text)
      ? text.trim()
      : null;
  }
}

function textBlock(text: string): ContentBlock {
  return { type: 'text', text };
}

function imageBlock(dataUrl: string): ContentBlock {
  const [head = '', data = ''] = dataUrl.split(',', 2);
  return { type: 'image', mimeType: head.slice('data:'.length, head.indexOf(';')), data };
}
