// The few words on a step's line. Of a long stored result only the two ends are read, so these go by patterns.
import { counted } from '#shared/counted';
import { planInResult } from '../plan';
import { usualName } from '../tool-call';
import type { ToolResult } from '../tool-result';

const MAX_REASON_CHARS = 40;

const HTTP_STATUS = /(?:\bHTTP |\b(?:status|code|error):? '?|: )([45]\d\d)\b(?![.,]\d)|^([45]\d\d) [A-Z]/i;

/** A line number of a read, at the start of a line of the text or of its JSON string. */
const LINE_NUMBER = /(?:^|\\n|"content": ") *(\d+)\|("|$)?/gm;

/** `text` is the result as it was stored or sent, or its two ends with a gap between them. */
export function outcomeOf(name: string, result: ToolResult, text: string): string | undefined {
  if (result.status === 'failed') return result.exitCode === undefined ? reasonIn(result.output) : undefined;
  if (result.status !== undefined && result.status !== 'done') return undefined;
  switch (usualName(name)) {
    case 'read_file':
      return linesRead(text.startsWith('{') ? text : result.output);
    case 'search_files':
      return matchesFound(text);
    case 'web_search':
      return resultsFound(text);
    case 'todo':
      return progress(text);
    default:
      return undefined;
  }
}

function reasonIn(error: string): string | undefined {
  const [line = ''] = error.trim().split('\n', 1);
  const status = HTTP_STATUS.exec(line);
  if (status) return status[1] ?? status[2];
  if (/^Tool '.*' does not exist/.test(line)) return 'No such tool';
  const [clause = ''] = line.replace(/^(?:Error[^:]*|https?:\S*): /, '').split(/[.:;](?: |$)/, 1);
  if (!/^\p{L}/u.test(clause)) return undefined;
  return clause.length > MAX_REASON_CHARS ? `${clause.slice(0, MAX_REASON_CHARS - 1).trimEnd()}…` : clause;
}

function linesRead(text: string): string | undefined {
  const numbers = [...text.matchAll(LINE_NUMBER)];
  const [first, last] = [numbers[0], numbers.at(-1)];
  if (!first || !last || /^\.\.\. \(\d+ chars total/m.test(text)) return undefined;
  // Hermes numbers the nothing that follows the last newline.
  return counted(Number(last[1]) - Number(first[1]) + (last[2] === undefined ? 1 : 0), 'line');
}

function matchesFound(text: string): string | undefined {
  const count = /^(?:\{\s*"total_count": ?|(?:File s|S)earch results\nFound )(\d+)/.exec(text)?.[1];
  if (count === undefined) return undefined;
  if (count === '0') return 'No matches';
  const isByName = /^(?:File search|\{\s*"total_count": ?\d+,\s*"files")/.test(text);
  return isByName ? counted(Number(count), 'file') : counted(Number(count), 'match', 'matches');
}

function resultsFound(text: string): string | undefined {
  if (/"web": ?\[\]/.test(text)) return 'No results';
  const count = [...text.matchAll(/(?:^Web results: |"position": ?)(\d+)/g)].at(-1)?.[1];
  return count && counted(Number(count), 'result');
}

function progress(text: string): string | undefined {
  const steps = planInResult(text)?.filter(({ status }) => status !== 'cancelled');
  if (steps?.length) return `${steps.filter(({ status }) => status === 'completed').length} of ${steps.length} done`;
  const counts = /^\*\*Progress:\*\* (\d+) completed, (\d+) in progress, (\d+) pending/m.exec(text)?.slice(1);
  return counts && `${counts[0]} of ${counts.reduce((sum, count) => sum + Number(count), 0)} done`;
}
