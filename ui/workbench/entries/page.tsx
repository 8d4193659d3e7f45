import { createRoot } from "react-dom/client";
import { App } from "../shell/app";
import { connect } from "../socket";

connect();
createRoot(document.getElementById("root") as HTMLElement).render(<App />);
