/** Where a line comes from: Hermes's own output, the ACP traffic in either direction, or this app. */
export type LogSource = 'hermes' | 'sent' | 'received' | 'app';

export type Log = (source: LogSource, line: string) => void;
