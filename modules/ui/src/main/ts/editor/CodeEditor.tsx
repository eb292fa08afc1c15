import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching, HighlightStyle, indentOnInput, syntaxHighlighting } from "@codemirror/language";
import { lintGutter, setDiagnostics } from "@codemirror/lint";
import { EditorState } from "@codemirror/state";
import { EditorView, highlightActiveLine, keymap, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { hcl } from "./hcl";
import type { Mistake } from "./job-file";

interface Props {
  label: string;
  text: string;
  mistakes?: Mistake[];
  small?: boolean;
  /** Without this, it only shows. */
  onEdit?(text: string): void;
}

const colours = HighlightStyle.define([
  { tag: tags.keyword, color: "var(--accent)" },
  { tag: tags.propertyName, color: "var(--busy)" },
  { tag: tags.string, color: "var(--good)" },
  { tag: [tags.number, tags.atom], color: "var(--violet)" },
  { tag: tags.comment, color: "var(--faint)", fontStyle: "italic" },
]);

/** Left to itself, the browser gives what is typed over a selection an inline style, which the policy forbids. */
const typingOverSelection = EditorView.domEventHandlers({
  beforeinput({ inputType, data }, view) {
    if (inputType !== "insertText" || data === null || view.state.readOnly || view.state.selection.main.empty)
      return false;
    view.dispatch(view.state.replaceSelection(data), { scrollIntoView: true, userEvent: "input.type" });
    return true;
  },
});

function look(small: boolean) {
  return EditorView.theme({
    "&": { fontSize: "13px", maxHeight: "72vh" },
    "&.cm-focused": { outline: "none" },
    ".cm-scroller": { fontFamily: "var(--mono)", lineHeight: "1.55", overflow: "auto" },
    ".cm-content": { caretColor: "var(--text) !important", minHeight: small ? "4rem" : "24rem" },
    ".cm-gutters": {
      background: "var(--sunken) !important",
      color: "var(--faint) !important",
      border: "none !important",
    },
    ".cm-activeLine": { background: "color-mix(in srgb, var(--text) 4%, transparent) !important" },
    ".cm-tooltip": { background: "var(--raised) !important", border: "1px solid var(--line) !important" },
  });
}

export function CodeEditor({ label, text, mistakes, small = false, onEdit }: Props) {
  const host = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>();
  const latest = useRef(onEdit);
  latest.current = onEdit;

  useLayoutEffect(() => {
    // In a shadow root its styles are adopted sheets, which the Content-Security-Policy allows, and not a style element.
    const root = host.current?.attachShadow({ mode: "open" });
    view.current = new EditorView({
      doc: text,
      root,
      parent: root,
      extensions: [
        lineNumbers(),
        hcl,
        syntaxHighlighting(colours),
        bracketMatching(),
        look(small),
        typingOverSelection,
        // A heredoc's line ends are part of the job, so those of a file from Windows stay as they are.
        text.includes("\r\n") ? EditorState.lineSeparator.of("\r\n") : [],
        EditorView.clipboardInputFilter.of((pasted, state) => pasted.replace(/\r?\n/g, state.lineBreak)),
        EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
        keymap.of([...defaultKeymap, ...historyKeymap]),
        onEdit ? [history(), indentOnInput(), lintGutter(), highlightActiveLine()] : EditorState.readOnly.of(true),
        EditorView.updateListener.of((update) => update.docChanged && latest.current?.(update.state.sliceDoc())),
      ],
    });
    return () => view.current?.destroy();
  }, []);

  // In step with rendering: a moment later, the user may have typed more, and this text would undo that.
  useLayoutEffect(() => {
    const state = view.current?.state;
    if (state && state.sliceDoc() !== text)
      view.current?.dispatch({ changes: { from: 0, to: state.doc.length, insert: text } });
  }, [text]);

  useEffect(() => {
    const state = view.current?.state;
    if (!state || !mistakes) return;
    const diagnostics = mistakes.map(({ line, column, message }) => {
      const { from, to } = state.doc.line(Math.min(Math.max(1, line), state.doc.lines));
      return { from: Math.min(from + column - 1, to), to, severity: "error" as const, message };
    });
    view.current?.dispatch(setDiagnostics(state, diagnostics));
  }, [mistakes]);

  return <div class="editor" ref={host} />;
}
