// Imported first: zod would otherwise try `new Function`, which the page's policy forbids.

import { config } from "zod";

config({ jitless: true });
