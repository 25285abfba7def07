import { z } from 'zod';
import { FailureError } from '#shared/failure';
import type { ArgsOf, Calls, ResultOf } from '#shared/ipc/call';

export type Handlers<Served extends Calls> = {
  [Name in keyof Served]: (args: ArgsOf<Served[Name]>) => ResultOf<Served[Name]> | Promise<ResultOf<Served[Name]>>;
};

export type Push<Pushes> = <Name extends keyof Pushes & string>(name: Name, payload: Pushes[Name]) => void;

/** The main process's end of the IPC with one page: it checks and answers the page's calls, and pushes to it. */
export class PageChannel {
  readonly #answers = new Map<string, (args: unknown) => unknown>();

  constructor(private readonly send: (name: string, payload: unknown) => void) {}

  serve<Served extends Calls>(calls: Served, handlers: Handlers<Served>): void {
    for (const [name, { args: schema }] of Object.entries(calls)) {
      const handler = Reflect.get(handlers, name);
      this.#answers.set(name, (args) => {
        const parsed = schema.safeParse(args);
        if (!parsed.success) throw invalidCall(name, parsed.error);
        return Reflect.apply(handler, undefined, [parsed.data]);
      });
    }
  }

  pusher<Pushes>(): Push<Pushes> {
    return this.send;
  }

  answer(name: string, args: unknown): unknown {
    const answer = this.#answers.get(name);
    if (!answer) throw invalidCall(name, 'There is no such call.');
    return answer(args);
  }
}

export function invalidCall(name: string, reason: string | z.ZodError): FailureError {
  return new FailureError({
    kind: 'invalid',
    cause: `The window's request ${name} was refused.`,
    remedy: 'Reload the window.',
    details: typeof reason === 'string' ? reason : z.prettifyError(reason),
  });
}
