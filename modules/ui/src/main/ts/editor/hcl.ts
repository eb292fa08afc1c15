import { StreamLanguage, type StringStream } from "@codemirror/language";

interface Position {
  depth: number;
  inComment: boolean;
  /** The word that will end the heredoc, while in one. */
  heredoc: string;
}

function token(stream: StringStream, at: Position): string | null {
  if (at.heredoc) {
    if (stream.string.trim() === at.heredoc) at.heredoc = "";
    stream.skipToEnd();
    return "string";
  }
  if (at.inComment || stream.match("/*")) {
    at.inComment = !stream.match(/.*?\*\//);
    if (at.inComment) stream.skipToEnd();
    return "comment";
  }
  if (stream.eatSpace()) return null;
  if (stream.match(/(#|\/\/).*/)) return "comment";
  if (stream.match(/<<-?[\w-]+\s*$/)) {
    at.heredoc = stream.current().replace(/^<<-?/, "").trim();
    return "string";
  }
  if (stream.match(/"(\\.|[^"\\])*"(?=\s*:)/)) return "propertyName";
  if (stream.match(/"(\\.|\$\{[^}]*\}|[^"\\])*"?/)) return "string";
  if (stream.match(/-?\d+(\.\d+)?(e[+-]?\d+)?\b/i)) return "number";
  if (stream.match(/(true|false|null)\b/)) return "atom";
  if (stream.match(/[\w.-]+(?=\s*=[^=>])/)) return "propertyName";
  if (stream.match(/[\w-]+(?=\s*["{])|(for|in|if)\b/)) return "keyword";
  if (stream.match(/[\w-]+/)) return null;
  const mark = stream.next() ?? "";
  if ("{[(".includes(mark)) at.depth++;
  if ("}])".includes(mark)) at.depth = Math.max(0, at.depth - 1);
  return null;
}

/** Colours HCL, and with the same rules JSON. The server is the judge of what is valid. */
export const hcl = StreamLanguage.define<Position>({
  name: "hcl",
  startState: () => ({ depth: 0, inComment: false, heredoc: "" }),
  token,
  indent: (at, rest, context) => (at.heredoc ? null : (at.depth - (/^[}\])]/.test(rest) ? 1 : 0)) * context.unit),
  languageData: { commentTokens: { line: "#" }, indentOnInput: /^\s*[}\])]$/ },
});
