import { FailureError } from '#shared/failure';
import { USE_SYSTEM_SSH } from '../link-failures';
import type { SshTarget } from './config';

/** Without these we would take another route, or trust other keys, than the user has asked for. */
const ESSENTIAL = ['ProxyUseFdpass', 'BindInterface', 'KnownHostsCommand', 'RevokedHostKeys'];

/** The connection may well work without these. GSSAPIAuthentication is left out: Debian and Fedora turn it on for all. */
const OPTIONAL = [
  'CertificateFile',
  'PKCS11Provider',
  'HostbasedAuthentication',
  'VerifyHostKeyDNS',
  'LocalForward',
  'RemoteForward',
  'DynamicForward',
  'ForwardX11',
  'Tunnel',
  'LocalCommand',
  'RemoteCommand',
  'ControlPath',
];

/** Gives the directives that the connection has to go without, and throws on one that it cannot go without. */
export function unhonouredDirectives(target: SshTarget): string[] {
  const isSet = (directive: string): boolean => target.on(directive.toLowerCase()) !== undefined;
  const essential = ESSENTIAL.filter(isSet);
  if (essential.length === 0) return OPTIONAL.filter(isSet);
  throw new FailureError({
    kind: 'invalid',
    cause: `The SSH config of ${target.place} uses ${essential.join(', ')}, which the built-in client cannot honour.`,
    remedy: USE_SYSTEM_SSH,
  });
}
