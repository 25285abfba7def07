// Hermes stores a typed skill as the whole message that it built from it. This reads back what was typed.

export const SKILL_START = '[IMPORTANT: The user has invoked the "';

/** Stands between a skill's text and what the user asked of it. */
export const SKILL_REQUEST = 'The user has provided the following instruction alongside the skill invocation: ';

const EACH_START = /\n\n(?=\[IMPORTANT: The user has invoked the ")/;

/** All up to the end of the paragraphs that Hermes puts behind the last skill's own text. */
const THROUGH_LAST_SKILL = new RegExp(
  String.raw`^.*\n\n\[Skill directory: [^\n]*\n[^\n]*` +
    String.raw`(?:\n\n\[Skill config \(.*?\n\])?` +
    String.raw`(?:\n\n\[Skill setup note: .*?\](?=\n\n|$))?` +
    String.raw`(?:\n\n\[This skill has supporting files:\].*?(?:\n\nLoad any of these [^\n]*|(?=${SKILL_REQUEST})|$))?`,
  's',
);

/** The command that Hermes makes of a skill's or a bundle's name, without its slash. */
export function skillCommand(name: string): string {
  return name
    .toLowerCase()
    .replace(/[ _]/g, '-')
    .replace(/[^a-z0-9-]/g, '')
    .replace(/-+/g, '-')
    .replace(/^-|-$/g, '');
}

/**
 * The text with each skill's message as its command. A load joins a prompt that got no reply to the next, so there may
 * be several, with other prompts between them.
 */
export function withSkillsAsTyped(text: string): string {
  return text
    .split(EACH_START)
    .map((part) => (part.startsWith(SKILL_START) ? asTyped(part) : part))
    .join('\n\n');
}

function asTyped(message: string): string {
  const [name = ''] = message.slice(SKILL_START.length).split('"', 1);
  // Skills that were typed together are named with their slashes.
  const command = name.startsWith('/') ? name : `/${skillCommand(name)}`;
  const end = THROUGH_LAST_SKILL.exec(message)?.[0].length;
  const joined = end === undefined ? '' : message.slice(end);
  if (/^[^\n]*" (?:stacked )?skill bundle,/.test(message)) {
    const [header = ''] = message.split('\n\n[Loaded as part of the ', 1);
    return command + (/\nUser instruction:( .*)/s.exec(header)?.[1] ?? '') + joined;
  }
  // The skill's own text may quote the marker, and comes first.
  const request = message.slice(end).split(SKILL_REQUEST).slice(1).at(-1);
  return request === undefined ? command + joined : `${command} ${request.replace(/\n\n\[Runtime note: .*/s, '')}`;
}
