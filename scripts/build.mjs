// npm run build: a release build for this machine.

import { currentPlatform } from "../lib/loader.cjs";
import { buildBinaries } from "./binaries.mjs";

buildBinaries(currentPlatform());
