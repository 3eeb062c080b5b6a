import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

const fixture = (name) => fileURLToPath(new URL(`../../fixtures/tls/${name}`, import.meta.url));

/** The private CA that issued `server`, `expired`, `wrong-name` and `client`. */
export const caPath = fixture("ca.pem");

/** Call options that trust the private CA. */
export const trusting = { config: { ca: [caPath] } };

export const identityPaths = (name) => ({ cert: fixture(`${name}.pem`), key: fixture(`${name}.key`) });

/** The `cert` and `key` options of a TLS server. */
export function identity(name = "server") {
  const { cert, key } = identityPaths(name);
  return { cert: readFileSync(cert), key: readFileSync(key) };
}
