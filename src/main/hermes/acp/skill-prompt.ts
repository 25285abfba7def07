// How a skill goes to the extension, and what comes back of it.
import { z } from 'zod';
import { parseSlash } from '#shared/slash';
import type { Prompt } from '#shared/transcript/model';
import type { TurnEnd } from '#shared/transcript/reducer';
import { isPreface, wordingOf } from '#shared/wording';

const skillReport = z.object({ isLoaded: z.boolean(), skipped: z.array(z.string()) });

export type SkillReport = z.infer<typeof skillReport>;

/** The `_meta` of the answer to a prompt. */
export const skillMeta = z
  .object({ petasos: z.object({ skill: skillReport }) })
  .transform(({ petasos }) => petasos.skill)
  .nullish()
  .catch(null);

/** The command has to begin a text block, so a carry-over or an undo note goes in one of its own. */
export function skillTexts({ attachments = [], ...typed }: Prompt): string[] {
  const { carried, others } = Object.groupBy(attachments, (one) => (isPreface(one) ? 'carried' : 'others'));
  return [wordingOf({ text: '', attachments: carried }), wordingOf({ ...typed, attachments: others })].filter(Boolean);
}

export function withSkillReport(end: TurnEnd, { isLoaded, skipped }: SkillReport, { text }: Prompt): TurnEnd {
  if (isLoaded) return skipped.length > 0 ? { ...end, note: `Skipped, as not installed: ${skipped.join(', ')}.` } : end;
  const cause = `Hermes could not load /${parseSlash(text)?.name ?? ''}, so nothing went to the model.`;
  const remedy = 'Check that its skills are installed and enabled, and that no two have one name.';
  return { outcome: { type: 'failed', failure: { kind: 'not-found', cause, remedy } } };
}
