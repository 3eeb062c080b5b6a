// npm run build: a release build for this machine.

import { buildForThisMachine } from "./binaries.mjs";

buildForThisMachine();
