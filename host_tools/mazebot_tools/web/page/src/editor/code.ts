// The Python editor.

import * as completion from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { localCompletionSource, python } from "@codemirror/lang-python";
import * as language from "@codemirror/language";
import { EditorState } from "@codemirror/state";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import type { Catalogue } from "../catalogue";
import { running, wrong } from "./marks";

const COLOURS = language.HighlightStyle.define([
  { tag: tags.keyword, color: "var(--keyword)" },
  { tag: tags.function(tags.variableName), color: "var(--call)" },
  { tag: [tags.number, tags.bool, tags.null], color: "var(--number)" },
  { tag: tags.string, color: "var(--good)" },
  { tag: tags.comment, color: "var(--soft)", fontStyle: "italic" },
]);

/** The one that is chosen, or else the first. */
function takeSuggestion(view: EditorView): boolean {
  if (!completion.selectedCompletion(view.state)) completion.moveCompletionSelection(true)(view);
  return completion.acceptCompletion(view);
}

export class Code {
  private readonly view: EditorView;

  constructor(
    home: HTMLElement,
    private readonly calls: Catalogue["calls"],
    private readonly changed: () => void,
  ) {
    this.view = new EditorView({ parent: home });
  }

  get text(): string {
    return this.view.state.doc.toString();
  }

  load(text: string, editable: boolean): void {
    const extensions = [
      lineNumbers(),
      history(),
      python(),
      // Nothing in the list is chosen until the pupil chooses it, so Enter only ever ends a line.
      completion.autocompletion({
        override: [(at) => this.complete(at), localCompletionSource],
        selectOnOpen: false,
        interactionDelay: 0,
        icons: false,
      }),
      language.indentUnit.of("    "),
      language.indentOnInput(),
      language.bracketMatching(),
      language.syntaxHighlighting(COLOURS),
      // Ctrl+Enter is the page's, for Run.
      keymap.of([...defaultKeymap.filter(({ key }) => key !== "Mod-Enter"), ...historyKeymap]),
      editable
        ? keymap.of([{ key: "Tab", run: takeSuggestion }, indentWithTab])
        : EditorState.readOnly.of(true),
      EditorView.contentAttributes.of({
        "aria-label": editable
          ? "Python. Escape and then Tab leaves it."
          : "Your blocks, as Python",
        ...(editable ? {} : { inputmode: "none" }),
      }),
      EditorView.updateListener.of((update) => update.docChanged && this.changed()),
      running.field,
      wrong.field,
    ];
    this.view.setState(EditorState.create({ doc: text, extensions }));
  }

  scrollToTop(): void {
    this.view.scrollDOM.scrollTop = 0;
  }

  focus(): void {
    this.view.focus();
  }

  showRunning(line: number | null): void {
    running.put(this.view, line);
  }

  showWrong(line: number | null, words?: string): void {
    wrong.put(this.view, line, words);
  }

  private complete(at: completion.CompletionContext) {
    const word = at.matchBefore(/(?<![.\w])\w+/);
    const within = language.syntaxTree(at.state).resolveInner(at.pos, -1).name;
    if (!word || /Comment|String/.test(within)) return null;
    const calls = /mazebot\.lesson|bugbot/.test(this.text) ? this.calls.lesson : this.calls.cells;
    const options = calls.map(({ name, takes, about }) => ({
      label: name,
      detail: `(${takes})`,
      info: about,
      boost: 50,
    }));
    return { from: word.from, options };
  }
}
