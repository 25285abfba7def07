// From 0.22, `hermes acp` can be only a viewer of a shared daemon, the gateway. This is what a client must know of that.
import type { AgentCommand } from '#shared/chat';

/** A gateway names the sessions that it makes so. */
export function isGatewaySession(sessionId: string): boolean {
  return sessionId.startsWith('local-');
}

/** A gateway's sessions and its ledger outlast it where Hermes was downgraded. Only the commands then tell. */
export function couldBeViewer(commands: AgentCommand[] = []): boolean {
  return commands.length === 0 || commands.some(({ name }) => name === 'undo');
}

/** The turns that an error or a remark of the gateway names as lost. */
export function lostTurnsIn(text: string): string[] {
  return [...text.matchAll(/\/discard ([\w:.-]*\w)/g)].flatMap(([, id]) => id ?? []);
}

/** Whether a request is the gateway's "switch to this model anyway?", which belongs to no turn. */
export function isModelConfirmation(toolCallId: string): boolean {
  return toolCallId.startsWith('model-confirm-');
}
