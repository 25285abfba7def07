import { runCli } from './cli.ts';

await runCli(process.argv.slice(2), process.env.HERMES_HOME ?? '.');
