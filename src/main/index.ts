import { runApp } from './desktop/app';

runApp(process.argv);
