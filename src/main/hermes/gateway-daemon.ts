/**
 * The command line of the gateway daemon, for `Host.spareDaemons`. Any Hermes command may start it as its child, and it
 * then runs the user's bots, cron jobs and other chats. The words `gateway run` alone prove nothing: a tool may have them.
 */
export const GATEWAY_DAEMON = [
  // Started as a module, or by the launcher of an install with no venv.
  ' (-m hermes_cli[.]main|-I -c)( .*)? gateway run( -[^ ]+)*$',
  // Started by any program, with the flags that a client gives it.
  ' gateway run --quiet --idle-exit( -[^ ]+)*$',
  // After an update it starts itself again, with its arguments inside the script.
  ` -c "?import sys, runpy; .* sys[.]argv = [^;]*'gateway', 'run'`,
  // Where the optional package setproctitle is installed, this is all that is left of its command line.
  '^hermes$',
].join('|');
