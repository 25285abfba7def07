import ssh2, {
  type AnyAuthMethod,
  type IdentityCallback,
  type ParsedKey,
  type Prompt,
  type SignCallback,
  type SigningRequestOptions,
} from 'ssh2';
import { FailureError, toFailure } from '#shared/failure';
import type { Connection } from '../connection';
import { USE_SYSTEM_SSH } from '../link-failures';
import type { SshTarget } from './config';
import { identities, type Identity } from './identities';
import { accountOf, passwordId } from './secret-ids';

/** The methods that we have, in OpenSSH's order, each with the directive that turns it off. */
const METHODS = new Map([
  ['publickey', 'pubkeyauthentication'],
  ['keyboard-interactive', 'kbdinteractiveauthentication'],
  ['password', 'passwordauthentication'],
]);

/** Decides, after each answer of the server, what to try next. */
export class Login {
  readonly #keys: AsyncGenerator<Identity>;
  readonly #asked = new Set<string>();
  readonly #tries = new Map<string, number>();
  #offered: string[] = [];
  #lastKey: OneKey | null = null;
  #promptless = false;

  /** `unusable` names what the config has for logging in and we cannot use. */
  constructor(
    private readonly target: SshTarget,
    private readonly connection: Connection,
    private readonly unusable: string[],
  ) {
    this.#keys = identities(target, connection, unusable);
  }

  /** Throws when nothing is left. `offered` is null before the server has said what it takes. */
  async next(offered: string[] | null): Promise<AnyAuthMethod> {
    const { target } = this;
    const username = target.user;
    this.connection.step('Logging in');
    // After a key that was only the first factor, ssh2 does not pass on what the server wants next. This asks again.
    if (offered === null || this.#lastKey?.signed) {
      this.#lastKey = null;
      return { type: 'none', username };
    }
    this.#offered = offered;
    for (const method of target.get('preferredauthentications')?.split(',') ?? METHODS.keys()) {
      const directive = METHODS.get(method);
      if (!directive || !offered.includes(method) || (target.get(directive) && !target.on(directive))) continue;
      if (method === 'publickey') {
        const { value, done } = await this.#keys.next();
        if (!done) return { type: 'agent', username, agent: (this.#lastKey = new OneKey(value)) };
      } else if (method === 'password') {
        if (!this.#mayTry(method)) continue;
        const password = await this.#ask(passwordId(target), `Password for ${username}@${target.place}`, false);
        return { type: 'password', username, password };
      } else if (!this.#promptless && this.#mayTry(method)) {
        return this.#interactive();
      }
    }
    throw this.refusal();
  }

  refusal(): FailureError {
    const refused = `${this.target.place} refused the login as ${this.target.user}.`;
    const unusable = [...this.unusable, ...this.#offered.filter((method) => method.startsWith('gssapi'))];
    const usual = 'Check the user name, and that the server has your key or takes your password.';
    return new FailureError({
      kind: 'login',
      cause: unusable.length > 0 ? `${refused} The built-in client cannot use ${unusable.join(', ')}.` : refused,
      remedy: unusable.length > 0 ? USE_SYSTEM_SSH : usual,
      details: `The server takes: ${this.#offered.join(', ')}`,
    });
  }

  #mayTry(method: string): boolean {
    const tries = (this.#tries.get(method) ?? 0) + 1;
    this.#tries.set(method, tries);
    return tries <= Number(this.target.get('numberofpasswordprompts') ?? 3);
  }

  /** Many servers offer this method and then ask nothing. Trying it again would only use up their patience. */
  #interactive(): AnyAuthMethod {
    this.#promptless = true;
    return {
      type: 'keyboard-interactive',
      username: this.target.user,
      prompt: (name, instructions, _language, prompts, finish) => {
        this.#promptless = false;
        this.#answer([name, instructions], prompts).then(finish, (error: unknown) =>
          this.connection.fail(new FailureError(toFailure(error))),
        );
      },
    };
  }

  async #answer(heading: string[], prompts: Prompt[]): Promise<string[]> {
    const answers: string[] = [];
    for (const { prompt, echo = false } of prompts) {
      const isPassword = !echo && /^(password|password for \S+|\S+'s password):?$/i.test(prompt.trim());
      const id = isPassword ? passwordId(this.target) : `prompt:${accountOf(this.target)}:${prompt.trim()}`;
      const text = [...heading, prompt].map((line) => line.trim()).filter(Boolean);
      answers.push(await this.#ask(id, text.join('\n'), echo));
    }
    return answers;
  }

  async #ask(id: string, prompt: string, echo: boolean): Promise<string> {
    const again = this.#asked.has(id);
    this.#asked.add(id);
    const storable = id.startsWith('password:');
    const answer = await this.connection.ask({ type: 'secret', id, prompt, echo, again, storable });
    if (answer !== null) return answer;
    const cause = `The login to ${this.target.place} was cancelled.`;
    throw new FailureError({ kind: 'login', cause, remedy: 'Reconnect to try again.' });
  }
}

/** Only from an agent does ssh2 take a key whose private half comes later. */
class OneKey extends ssh2.BaseAgent<ParsedKey> {
  signed = false;

  constructor(private readonly identity: Identity) {
    super();
  }

  getIdentities(done: IdentityCallback<ParsedKey>): void {
    done(null, [this.identity.publicKey]);
  }

  sign(_key: ParsedKey, data: Buffer, options: SigningRequestOptions | SignCallback, done?: SignCallback): void {
    const [given, finish] = typeof options === 'function' ? [{}, options] : [options, done];
    this.identity.sign(data, given).then(
      (signature) => {
        this.signed = true;
        finish?.(null, signature);
      },
      (error: unknown) => finish?.(new Error('The key did not sign.', { cause: error })),
    );
  }
}
