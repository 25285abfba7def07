/** A command that the user defined. `body` is a shell command, another command, or a prompt with placeholders. */
export interface UserCommand {
  name: string;
  type: 'exec' | 'alias' | 'template';
  description: string;
  hint: string | null;
  body: string;
}

export interface UserCommands {
  commands: UserCommand[];
  problems: string[];
}

export function parseSlash(text: string): { name: string; argument: string } | null {
  const [, name, argument = ''] = /^\/([\w-]+)(?:\s+(.*))?$/s.exec(text.trim()) ?? [];
  return name === undefined ? null : { name: name.toLowerCase(), argument };
}

/** The prompt for a project command, as Scarf would send it. */
export function fillTemplate({ name, body }: UserCommand, argument: string): string {
  const placeholder = /\{\{\s*argument\s*(?:\|\s*default:\s*(?:"([^"]*)"|'([^']*)')\s*)?\}\}/g;
  const filled = body.replace(
    placeholder,
    (_whole, double?: string, single?: string) => argument.trim() || (double ?? single ?? ''),
  );
  return `<!-- scarf-slash:${name} -->\n${filled}`;
}
