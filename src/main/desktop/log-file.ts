import type ElectronLog from 'electron-log/node';
import { promptQuoteDetector } from '#main/hermes/log-lines';
import type { Log } from '#shared/log';

type Logger = ReturnType<typeof ElectronLog.create>;

/** Our own lines and Hermes's output, without the ACP traffic and quoted prompts, which would outlast a deleted chat. */
export function fileLog(path: string): Log {
  let logger: Logger | undefined;
  const mayQuotePrompt = promptQuoteDetector();
  return (source, line) => {
    if (source === 'app' || (source === 'hermes' && !mayQuotePrompt(line)))
      (logger ??= createLogger(path)).info('[%s] %s', source, line);
  };
}

/** The library brings Node's HTTP client with it, which a launch should not wait for. `import` could lose a last line. */
function createLogger(path: string): Logger {
  const electronLog: typeof ElectronLog = require('electron-log/node');
  const logger = electronLog.create({ logId: 'petasos' });
  logger.transports.console.level = false;
  logger.transports.file.resolvePathFn = () => path;
  logger.transports.file.writeOptions = { flag: 'a', mode: 0o600, encoding: 'utf8' };
  logger.transports.file.format = '{iso} {text}';
  return logger;
}
