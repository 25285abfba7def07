import type { Client } from 'ssh2';
import type { SshTarget } from './config';
import { wildcard } from './patterns';

declare module 'ssh2' {
  interface Client {
    /** Private to ssh2, and there from `connect` on. */
    _protocol: {
      env(channel: number, name: string, value: string, wantReply: boolean): void;
      exec(channel: number, command: string, wantReply: boolean): void;
    };
  }
}

/** This computer's variables that SendEnv names, and over them SetEnv's, which `ssh -G` has already expanded. */
function variablesFor(target: SshTarget): Map<string, string> {
  const patterns = target.all('sendenv').map(wildcard);
  const variables = new Map(
    Object.entries(target.local.env).filter(([name]) => patterns.some((pattern) => pattern.test(name))),
  );
  for (const entry of target.all('setenv')) {
    const equals = entry.indexOf('=');
    variables.set(entry.slice(0, equals), entry.slice(equals + 1));
  }
  return variables;
}

/**
 * Offers the config's variables before each command as `ssh` does, with no reply wanted, so that the server takes those
 * that its AcceptEnv allows. ssh2's own `env` option gives up on the session when one is declined.
 */
export function offerVariables({ _protocol: protocol }: Client, target: SshTarget): void {
  const exec = protocol.exec.bind(protocol);
  protocol.exec = (channel, command, wantReply): void => {
    for (const [name, value] of variablesFor(target)) protocol.env(channel, name, value, false);
    exec(channel, command, wantReply);
  };
}
