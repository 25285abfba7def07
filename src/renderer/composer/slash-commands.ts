import type { ChatView, Draft } from '#shared/chat';
import type { CommandId } from '#shared/commands';
import { FailureError } from '#shared/failure';
import { fillTemplate, parseSlash, type UserCommand } from '#shared/slash';
import { imagesOf } from '#shared/transcript/model';
import { callChat } from '../chat/calls';
import type { ChatStore } from '../chat/chat-store';
import { sendMessage } from '../chat/drafts';
import { isWatched } from '../chat/watched-chats';
import { attempt, toast } from '../ui/toast-store';
import { callComposer } from './attaching';

export interface SlashCommand {
  name: string;
  description: string;
  hint: string | null;
  source: 'Hermes' | 'Quick' | 'Project' | 'Petasos';
  /** What we do for it. With neither, it goes to Hermes as typed. */
  user?: UserCommand;
  action?: CommandId;
}

const OURS: [name: string, action: CommandId, description: string][] = [
  ['new', 'new-chat', 'Start a new chat'],
  ['fresh', 'compact', 'Compact into a fresh chat'],
  ['fork', 'fork', 'Fork this chat'],
  ['export', 'export', 'Export this chat as Markdown'],
  ['terminal', 'continue-in-terminal', 'Continue in Terminal'],
  ['restart', 'restart-agent', 'Restart the agent'],
];

/** Of two with one name, Hermes's wins, then the user's. Hermes's own queue loses images and ignores Stop, so ours stands in. */
export function slashCommands({ session }: Pick<ChatView, 'session'>, userCommands: UserCommand[]): SlashCommand[] {
  const all: SlashCommand[] = [
    ...session.commands.map((command) => ({
      ...command,
      source: command.name === 'queue' ? ('Petasos' as const) : ('Hermes' as const),
    })),
    ...userCommands.map((user) => ({
      ...user,
      source: user.type === 'template' ? ('Project' as const) : ('Quick' as const),
      user,
    })),
    ...OURS.map(([name, action, description]) => ({
      name,
      description,
      hint: null,
      source: 'Petasos' as const,
      action,
    })),
  ];
  return all.filter((command, index) => all.findIndex(({ name }) => name === command.name) === index);
}

export async function steer(chatId: string, text: string, messageId?: string): Promise<void> {
  await callChat('chat.steer', { chatId, text, messageId });
  toast('Guidance queued — applies after the next tool call');
}

/** Does what the draft asks: sends it, or runs the command that it names. */
export async function deliver(
  store: ChatStore,
  { text: typed, attachments }: Draft,
  runAction: (id: CommandId) => void,
): Promise<void> {
  const chat = store.getState();
  const chatId = chat.id;
  const send = (text: string, sentAs?: string): Promise<void> =>
    sendMessage(chatId, { text, sentAs, attachments }, true);
  if (imagesOf({ attachments }).length > 0 && chat.session.version !== null && !chat.session.takesImages) {
    throw new FailureError({
      kind: 'refused',
      cause: 'This Hermes takes no images.',
      remedy: 'Remove them, or update Hermes.',
    });
  }
  if (!parseSlash(typed)) return send(typed.trim());

  const commands = slashCommands(chat, (await callComposer('composer.commands', { chatId })).commands);
  const follow = async (text: string, aliases: string[]): Promise<void> => {
    const { name, argument = '' } = parseSlash(text) ?? {};
    const command = commands.find((known) => known.name === name);
    const { user, action } = command ?? {};
    if (name === undefined || aliases.includes(name)) return send(text);
    if (user?.type === 'alias')
      return follow(`/${user.body.replace(/^\//, '')} ${argument}`.trim(), [...aliases, name]);
    if (user?.type === 'template') return send(text, fillTemplate(user, argument));
    // These two are ours to handle even before the agent has listed its commands.
    if (!user && (name === 'queue' || name === 'steer')) {
      if (argument === '') throw invalid(`/${name} needs some text after it.`, 'Add it and send again.');
      // Sent when idle, Hermes's /steer would run a cancelled prompt again.
      const steers = name === 'steer' && command && chat.open && attachments.length === 0;
      return steers ? steer(chatId, argument) : send(argument);
    }
    if (!command) return send(text);
    if (attachments.length > 0) throw invalid(`/${name} takes no attachments.`, 'Send or remove them first.');
    if (user) return attempt(callComposer('composer.runQuick', { chatId, name }));
    if (!action) return send(text);
    // An action reads the chat's store, which is out of date once the chat is left.
    if (!isWatched(store)) throw invalid(`/${name} was not run, as you left its chat.`, 'Send it again there.');
    return runAction(action);
  };
  return follow(typed.trim(), []);
}

function invalid(cause: string, remedy: string): FailureError {
  return new FailureError({ kind: 'invalid', cause, remedy });
}
