import { createRoot } from "react-dom/client";
import { App } from "../shell/app";
import { ignoreRepeats } from "../shell/repeats";
import { connect } from "../socket";

connect();
ignoreRepeats();
createRoot(document.getElementById("root") as HTMLElement).render(<App />);
