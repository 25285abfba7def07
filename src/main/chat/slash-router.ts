import { compressCommand, type Erasure, erasesRows, erasureIn } from '#main/hermes/commands';
import { runQuickCommand } from '#main/hermes/quick-command';
import { fillTemplate } from '#main/hermes/scarf';
import { findUserCommands, type Problem } from '#main/hermes/user-commands';
import type { Draft, Message, SessionFacts } from '#shared/chat';
import { SHORT_NAMES } from '#shared/cli-commands';
import { commentsOf, withoutComments } from '#shared/comments';
import { FailureError, toFailure } from '#shared/failure';
import {
  type Confirmation,
  listCommands,
  parseSlash,
  runsTurn,
  type SlashCommand,
  type Submitted,
  type UserCommand,
} from '#shared/slash';
import { imagesOf } from '#shared/transcript/model';
import type { Chat } from './chat';
import type { ChatContext } from './context';

const DONE: Submitted = { type: 'done' };

/** A message to send, or what to do in its place. */
type Routed = Omit<Message, 'id'> | (() => Submitted);

/** Decides what becomes of what the user typed in one chat: a message, guidance, or a command. */
export class SlashRouter {
  constructor(
    private readonly context: Pick<ChatContext, 'hermes'>,
    private readonly chat: Chat,
    private readonly signal: AbortSignal,
  ) {}

  /** A plain message is on disk before this first waits, so messages keep the order in which they were sent. */
  async submit(id: string, draft: Draft): Promise<Submitted> {
    const routed = this.#route(draft, parseSlash(draft.text) ? await this.#commands() : []);
    if (typeof routed === 'function') return routed();
    this.chat.send({ id, ...routed }, true);
    return commentsOf(routed).length > 0 ? { type: 'done', tookComments: true } : DONE;
  }

  /** Whether `submit` would send it as a message. It does nothing, and throws where routing would refuse it. */
  async isMessage(draft: Draft): Promise<boolean> {
    return typeof this.#route(draft, parseSlash(draft.text) ? await this.#commands() : []) !== 'function';
  }

  async #commands(): Promise<SlashCommand[]> {
    const { commands, problems } = await findUserCommands(
      this.context.hermes,
      await this.chat.details.fullFolder(this.signal),
      this.signal,
    );
    return listCommands(this.chat.view.session.commands, [...commands, ...problems.flatMap(asBroken)]);
  }

  /** `routes` shrinks as aliases are followed, so that a circle of them ends. */
  #route(draft: Draft, routes: SlashCommand[]): Routed {
    const { chat } = this;
    const { replaces } = draft;
    const text = draft.text.trim();
    if (imagesOf(draft).length > 0 && !chat.view.can.attachImages) {
      const cause = 'This Hermes takes no images.';
      throw new FailureError({ kind: 'refused', cause, remedy: 'Remove them, or update Hermes.' });
    }
    const attachments = withoutComments(draft.attachments);
    const send = (words: string, sentAs?: string): Routed => {
      const comments = isForModel(sentAs ?? words, routes) ? commentsOf(draft) : [];
      return { text: words, sentAs, attachments: [...attachments, ...comments], replaces };
    };
    const { name, argument = '' } = parseSlash(text) ?? {};
    const route = routes.find((known) => known.name === name);
    const user = route?.user;
    if (user?.type === 'broken')
      throw invalid(`/${user.name} was not sent. ${user.body}`, 'Correct it and send again.');
    if (user?.type === 'alias') {
      const target = `/${user.body.replace(/^\//, '')} ${argument}`.trim();
      return this.#route(
        { ...draft, text: target },
        routes.filter((known) => known !== route),
      );
    }
    const fullName = route ? undefined : SHORT_NAMES.get(name ?? '');
    if (fullName) return this.#route({ ...draft, text: `/${fullName} ${argument}`.trim() }, routes);
    if (user?.type === 'template') return send(text, fillTemplate(user, argument));
    // These are known even before the agent has listed its commands.
    if (!user && (name === 'queue' || name === 'steer')) {
      if (argument === '') throw invalid(`/${name} needs some text after it.`, 'Add it and send again.');
      if (erasureIn(argument)) return this.#route({ ...draft, text: argument }, []);
      const inner = parseSlash(argument)?.name;
      if (routes.some((known) => known.name === inner && needsRouting(known)))
        return this.#route({ ...draft, text: argument }, routes);
      if (name === 'queue' || !chat.view.can.steer || attachments.length > 0 || replaces !== undefined)
        return send(argument);
      return () => {
        chat.steer(argument);
        return { type: 'steered' };
      };
    }
    const erasure = user ? undefined : erasureIn(text);
    if (route?.kind === 'terminal') {
      return () => {
        chat.notify({ type: 'terminal-only', command: text });
        return { type: 'kept' };
      };
    }
    if (!erasure && (!route || runsTurn(route))) return send(text);
    if (attachments.length > 0) throw invalid(`/${name} takes no attachments.`, 'Send or remove them first.');
    if (erasure) return () => confirmationOf(erasure, chat.view.session, argument);
    const action = route?.action;
    if (action) return () => ({ type: 'action', action, name: route.name });
    if (!user) return send(text);
    return () => {
      this.#runQuick(user).catch((error: unknown) => chat.notify({ type: 'trouble', failure: toFailure(error) }));
      return DONE;
    };
  }

  async #runQuick({ name, body }: UserCommand): Promise<void> {
    const text = await runQuickCommand(
      this.context.hermes.host,
      body,
      await this.chat.details.fullFolder(this.signal),
      this.signal,
    );
    this.chat.notify({ type: 'output', command: `/${name}`, text });
  }
}

/** What to ask before a compress or a reset is sent, whether it was typed or clicked. */
export function confirmationOf(erasure: Erasure, session: SessionFacts, argument = ''): Confirmation {
  const command = erasure === 'compress' ? compressCommand(session) : undefined;
  const asked = { name: command?.name ?? erasure, argument, takesFocus: Boolean(command?.hint) };
  return { type: 'confirm', erasure, erasesRows: erasesRows(session), ...asked };
}

/** A broken command keeps its name, so that what the user typed does not go to the model in its place. */
function asBroken({ names, problem }: Problem): UserCommand[] {
  return names.map((name) => ({ name, type: 'broken', description: '', hint: null, body: problem }));
}

/** A command that is not known yet may turn out to be one that Hermes answers itself. */
function isForModel(text: string, routes: SlashCommand[]): boolean {
  const name = parseSlash(text)?.name;
  return name === undefined || routes.some((route) => route.name === name && runsTurn(route));
}

/** Whether it stands for other words, or cannot be sent at all, and so must not be queued as it was typed. */
function needsRouting({ kind, user }: SlashCommand): boolean {
  return kind !== undefined || user?.type === 'template' || user?.type === 'broken';
}

function invalid(cause: string, remedy: string): FailureError {
  return new FailureError({ kind: 'invalid', cause, remedy });
}
