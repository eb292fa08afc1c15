import { render } from "preact";
import { finishSignIn } from "./access/signing-in";
import { keepPulse } from "./api/pulse";
import { App } from "./shell/App";
import { followLinks } from "./shell/router";
import { applyTheme } from "./shell/theme";
import "./styles/base.css";
import "./styles/shell.css";
import "./styles/kit.css";
import "./styles/features.css";

applyTheme();
followLinks();
await finishSignIn();
void keepPulse();
render(<App />, document.body);
