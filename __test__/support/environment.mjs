// The proxies and extra roots of whoever runs the tests must not change a result, here or in a child.
for (const name of Object.keys(process.env)) {
  if (/^((https?|all|no)_proxy|node_extra_ca_certs|ssl_cert_(file|dir))$/i.test(name)) delete process.env[name];
}

export const isBun = "bun" in process.versions;
export const isWindows = process.platform === "win32";

/** Test options that skip, with the reason, where a POSIX facility is missing. */
export const needsPosix = (facility) => ({ skip: isWindows && `Windows has no ${facility}` });

export const needsLinux = (facility) => ({ skip: process.platform !== "linux" && `only Linux has ${facility}` });

/** Sets environment variables until the test ends. `undefined` unsets one. */
export function setEnv(t, variables) {
  if (!originals.has(t)) {
    const original = {};
    originals.set(t, original);
    t.after(() => assign(original));
  }
  const original = originals.get(t);
  for (const name of Object.keys(variables)) {
    if (!(name in original)) original[name] = process.env[name];
  }
  assign(variables);
}

const originals = new WeakMap();

function assign(variables) {
  for (const [name, value] of Object.entries(variables)) {
    if (value === undefined) delete process.env[name];
    else process.env[name] = value;
  }
}
