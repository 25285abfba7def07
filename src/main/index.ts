import { runApp } from './desktop/app';
import { parseFlags } from './desktop/flags';

runApp(parseFlags(process.argv, process.cwd()));
