/** Where a line comes from: Hermes's own output, the ACP traffic in either direction, or this app. */
export type LogSource = 'hermes' | 'sent' | 'received' | 'app';

export interface LogLine {
  at: number;
  source: LogSource;
  text: string;
}

export type Log = (source: LogSource, line: string) => void;
