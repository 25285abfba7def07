import { z } from 'zod';
import { MODELS, request } from '../stand-in.ts';
import type { Act, Stage } from './stage.ts';

const OPENINGS = ['session/new', 'session/load', 'session/resume'];

const EFFORTS = ['default', 'none', 'minimal', 'low', 'medium', 'high', 'xhigh', 'max', 'ultra'];

/** Its provider is one of those to which Hermes sends no effort. */
const PLAIN_MODEL = 'scripted-plain';

const INVENTORY = [
  ...MODELS.map(({ modelId, name }) => ({ id: modelId, name, group: 'Custom endpoint' })),
  { id: 'custom:studio:scripted-coder', name: 'scripted-coder', group: 'Studio' },
  { id: `acme:${PLAIN_MODEL}`, name: PLAIN_MODEL, group: 'Acme' },
].map((model) => ({ ...model, description: '' }));

const setting = z.object({ configId: z.string(), value: z.string() });

function actOutEffort(stage: Stage): void {
  let effort = 'default';
  const configOptions = (): object[] => [
    {
      id: 'reasoning_effort',
      name: 'Reasoning effort',
      description:
        stage.session.model === PLAIN_MODEL
          ? 'Hermes sends no effort to this model, so the choice has no effect.'
          : null,
      category: 'thought_level',
      type: 'select',
      currentValue: effort,
      options: EFFORTS.map((value) => ({ value, name: value })),
    },
  ];
  for (const method of OPENINGS) {
    stage.intercept(method, async (params, proceed) => {
      const answer = await proceed(params);
      return 'models' in answer ? { ...answer, configOptions: configOptions() } : answer;
    });
  }
  stage.intercept('session/set_model', async (params, proceed) => {
    const answer = await proceed(params);
    stage.session.update({ sessionUpdate: 'config_option_update', configOptions: configOptions() });
    return answer;
  });
  stage.intercept('session/set_config_option', async (params, proceed) => {
    const { configId, value } = setting.parse(params);
    if (configId !== 'reasoning_effort') return proceed(params);
    if (!EFFORTS.includes(value)) throw new Error(`It knows no reasoning effort “${value}”.`);
    effort = value;
    return { configOptions: configOptions() };
  });
}

function actOutModels(stage: Stage): void {
  stage.intercept('_petasos/models', async () => ({ models: INVENTORY }));
  for (const method of OPENINGS) {
    stage.intercept(method, async (params, proceed) => {
      const answer = await proceed(params);
      const current = 'models' in answer && INVENTORY.find(({ name }) => name === stage.session.model);
      if (!current) return answer;
      const others = MODELS.filter(({ modelId }) => modelId !== current.id);
      const availableModels = [{ modelId: current.id, name: current.name }, ...others];
      return { ...answer, models: { availableModels, currentModelId: current.id } };
    });
  }
  stage.intercept('session/set_model', async (params, proceed) => {
    const asked = request.parse(params);
    const name = INVENTORY.find(({ id }) => id === asked.modelId)?.name;
    await proceed({ ...asked, modelId: name ?? asked.modelId });
    return { _meta: { petasos: { modelId: asked.modelId } } };
  });
}

export const choices: Act = {
  names: ['effort', 'models'],
  install(stage) {
    actOutEffort(stage);
    actOutModels(stage);
  },
};
