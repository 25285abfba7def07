import { z } from 'zod';
import type { SessionFacts } from '#shared/chat';
import { ConfigOptions } from './config-options';

const answerSchema = z.object({ configOptions: z.array(z.unknown()) }).catch({ configOptions: [] });

/** Our extension says which model a switch has led to, by an id that names its endpoint. */
const switchedSchema = z.object({
  _meta: z.object({ petasos: z.object({ modelId: z.string() }) }),
});

interface Parts {
  /** A request about this agent's session. */
  ask(method: string, params: object): Promise<unknown>;
  learn(facts: Partial<SessionFacts>): void;
}

/** Changes a session's model, mode and other options: by `configOptions` where those have it, else by the older calls. */
export class SessionSettings {
  #config = new ConfigOptions();
  #underWay = 0;

  constructor(private readonly parts: Parts) {}

  get hasOptions(): boolean {
    return !this.#config.isEmpty;
  }

  get isChanging(): boolean {
    return this.#underWay > 0;
  }

  /** Takes the whole list, as an answer or an update has it. */
  take(configOptions: unknown[]): void {
    this.#config = new ConfigOptions(configOptions);
    this.parts.learn(this.#config.facts);
  }

  async setModel(modelId: string): Promise<void> {
    const setting = this.#config.settingFor('model', modelId);
    if (setting) return this.setOption(setting.configId, setting.value);
    const answer = await this.#change('session/set_model', { modelId });
    this.parts.learn({ modelId: switchedSchema.safeParse(answer).data?._meta.petasos.modelId ?? modelId });
  }

  async setMode(modeId: string): Promise<void> {
    const setting = this.#config.settingFor('mode', modeId);
    if (setting) return this.setOption(setting.configId, setting.value);
    await this.#change('session/set_mode', { modeId });
    this.parts.learn({ modeId });
  }

  async setOption(configId: string, value: string): Promise<void> {
    const { configOptions } = answerSchema.parse(await this.#change('session/set_config_option', { configId, value }));
    if (configOptions.length > 0) this.take(configOptions);
  }

  async #change(method: string, params: object): Promise<unknown> {
    this.#underWay++;
    return this.parts.ask(method, params).finally(() => this.#underWay--);
  }
}
