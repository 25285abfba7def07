import { FailureError } from '#shared/failure';
import type { Bridge } from '#shared/ipc/bridge';
import type { ArgsOf, Calls, ResultOf } from '#shared/ipc/call';

declare const petasos: Bridge;

export type Caller<Offered extends Calls> = <Name extends keyof Offered & string>(
  name: Name,
  args: ArgsOf<Offered[Name]>,
) => Promise<ResultOf<Offered[Name]>>;

/** Calls into the main process. A call rejects with a `FailureError`. */
export function caller<Offered extends Calls>(): Caller<Offered> {
  return async (name, args) => {
    const reply = await petasos.call<ResultOf<Offered[typeof name]>>(name, args);
    if ('failure' in reply) throw new FailureError(reply.failure);
    return reply.value;
  };
}

export function pathOf(file: File): string {
  return petasos.pathOf(file);
}

export type Subscriber<Pushes> = <Name extends keyof Pushes & string>(
  name: Name,
  listener: (payload: Pushes[Name]) => void,
) => () => void;

export function subscriber<Pushes>(): Subscriber<Pushes> {
  return (name, listener) => petasos.listen(name, listener);
}
