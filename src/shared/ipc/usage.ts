import { z } from 'zod';
import type { UsageReport } from '../usage';
import { call } from './call';

export const usageCalls = {
  /** Takes the start of each day, oldest first. The last day has no end. */
  'usage.report': call(z.array(z.number()).min(1).max(366)).returns<UsageReport>(),
};
