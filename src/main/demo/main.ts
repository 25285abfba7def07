import { runCli } from './cli.ts';

const isExtended = process.argv[2] === '--extended';

await runCli(process.argv.slice(isExtended ? 3 : 2), process.env.HERMES_HOME ?? '.', undefined, isExtended);
