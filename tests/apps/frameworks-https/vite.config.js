import { readFileSync } from "node:fs";
import react from "@vitejs/plugin-react";

const pem = readFileSync(process.env.CERTIFICATE);

export default { plugins: [react()], server: { strictPort: true, https: { key: pem, cert: pem } } };
