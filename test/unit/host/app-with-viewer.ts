// An app that starts one program and then waits to be killed. Its arguments are a route, or null, and a command.
import { GATEWAY_DAEMON } from '#main/hermes/gateway-daemon';
import { LocalHost } from '#main/host/local/local-host';
import { RemoteHost } from '#main/host/remote/remote-host';

const [route, command] = process.argv.slice(2).map((text) => JSON.parse(text));
const log = () => undefined;
const local = new LocalHost({ log });
const limits = { lingerMs: 2000 };
const host = route
  ? new RemoteHost({ route, local, log, limits, relay: true, ask: async () => null, onBanner: log })
  : local;
host.spareDaemons(GATEWAY_DAEMON);
(await host.spawn(command, new AbortController().signal)).stdout.pipe(process.stdout);
