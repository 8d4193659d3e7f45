import "../model/no-eval";
import { render } from "preact";
import { Sessions } from "../model/sessions";
import { App } from "../shell/app";
import { guardClicks } from "../shell/click-guard";

guardClicks();
const sessions = new Sessions();
render(<App sessions={sessions} />, document.body);
void sessions.follow();
