import { z } from 'zod';
import type { ConfigFacts, McpDiagnosis } from '../diagnosis';
import type { LogLine } from '../log';
import type { ChatFigures } from '../sessions';
import { call } from './call';
import { id } from './chat';

const name = z.string().trim().min(1).max(300);

export const diagnosisCalls = {
  'diagnosis.figures': call(id).returns<ChatFigures>(),
  'diagnosis.config': call(z.void()).returns<ConfigFacts>(),
  'diagnosis.mcp': call(name).returns<McpDiagnosis>(),
  'diagnosis.enableMcp': call(z.object({ name, enabled: z.boolean() })),
  'diagnosis.saveModel': call(z.object({ provider: name, model: name })),
  'diagnosis.log': call(z.void()).returns<LogLine[]>(),
  'diagnosis.report': call(z.void()).returns<string>(),
};

export interface DiagnosisPushes {
  'diagnosis.configChanged': null;
}
