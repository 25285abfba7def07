import electronLog from 'electron-log/node';
import type { Log } from '#shared/log';

/** Our own lines and Hermes's output. The ACP traffic holds every word of every chat, and stays off the disk. */
export function fileLog(path: string): Log {
  const logger = electronLog.create({ logId: 'petasos' });
  logger.transports.console.level = false;
  logger.transports.file.resolvePathFn = () => path;
  logger.transports.file.writeOptions = { flag: 'a', mode: 0o600, encoding: 'utf8' };
  logger.transports.file.format = '{iso} {text}';
  return (source, line) => {
    if (source === 'app' || source === 'hermes') logger.info('[%s] %s', source, line);
  };
}
