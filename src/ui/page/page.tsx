// Starts the page.
import { render } from "preact";
import { App } from "./app.tsx";
import { listenToKeys } from "./keys.ts";
import { startHistory } from "./state/history.ts";
import { followServer } from "./state/pulse.ts";
import { shareToken } from "./state/token.ts";
import { applyTheme } from "./theme.ts";

applyTheme();
shareToken();
startHistory();
listenToKeys();
render(<App />, document.body);
followServer();
