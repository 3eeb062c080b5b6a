// Runs typical work through the package in the given folder. A tuned build makes that fast, and what is left out small.

import { trainRequests } from "./requests.mjs";
import { trainViews } from "./views.mjs";

trainViews(process.argv[2]);
await trainRequests(process.argv[2]);
process.exit();
