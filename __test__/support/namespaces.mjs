// Wrappers for `startChild` that give the child its own view of the machine. Nothing outside the child changes.
import { spawnSync } from "node:child_process";

const unshare = ["unshare", "--map-root-user", "--mount"];

/** Test options that skip where the kernel gives no user namespaces. */
export const needsNamespaces = {
  skip: spawnSync(unshare[0], [...unshare.slice(1), "true"]).status !== 0 && "no user namespaces here",
};

const after = (command, path) => [...unshare, "sh", "-c", `${command} && exec "$@"`, path];

/** `folder` is a disk of 1 MiB. */
export const withSmallDisk = (folder) => after('mount -t tmpfs -o size=1m small "$0"', folder);

/** Names resolve by `hosts`, the text of a hosts file, and never by DNS. `folder` is from `tempFolder`. */
export function withHosts(folder, hosts) {
  folder.write("hosts", hosts);
  folder.write("nsswitch.conf", "hosts: files\n");
  const command = 'mount --bind "$0/hosts" /etc/hosts && mount --bind "$0/nsswitch.conf" /etc/nsswitch.conf';
  return after(command, folder.root);
}

/** The system's roots are `bundle`, the text of a PEM file. `folder` is from `tempFolder`. */
export function withSystemRoots(folder, bundle) {
  folder.write("ca-certificates.crt", bundle);
  return after('mount --bind "$0" /etc/ssl/certs', folder.root);
}
