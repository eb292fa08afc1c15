import { onDemand } from "../kit/Loaded";

export const Editor = onDemand(async () => (await import("./CodeEditor")).CodeEditor);
