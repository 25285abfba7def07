import electronLog from 'electron-log/node';
import { promptQuoteDetector } from '#main/hermes/log-lines';
import type { Log } from '#shared/log';

/** Our own lines and Hermes's output, without the ACP traffic and quoted prompts, which would outlast a deleted chat. */
export function fileLog(path: string): Log {
  const logger = electronLog.create({ logId: 'petasos' });
  logger.transports.console.level = false;
  logger.transports.file.resolvePathFn = () => path;
  logger.transports.file.writeOptions = { flag: 'a', mode: 0o600, encoding: 'utf8' };
  logger.transports.file.format = '{iso} {text}';
  const mayQuotePrompt = promptQuoteDetector();
  return (source, line) => {
    if (source === 'app' || (source === 'hermes' && !mayQuotePrompt(line))) logger.info('[%s] %s', source, line);
  };
}
