// Small helpers. Users' text only ever reaches the page as text, through these.

type Tags = HTMLElementTagNameMap;

export function make<Tag extends keyof Tags>(
  tag: Tag,
  properties: Partial<Tags[Tag]> = {},
  ...children: (Node | string)[]
): Tags[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export function find<Tag extends keyof Tags = "div">(id: string, tag?: Tag): Tags[Tag] {
  const element = document.querySelector(`${tag ?? ""}#${id}`);
  if (!element) throw new Error(`the page has no #${id}`);
  return element as Tags[Tag];
}

export function onClick(id: string, action: () => unknown): void {
  find(id, "button").addEventListener("click", () => void action());
}

export function option(value: string, label = value): HTMLOptionElement {
  return make("option", { value }, label);
}

/** A tick, a cross, or for null a dot. */
export function sign(passed: boolean | null): HTMLElement {
  const [tone, symbol, ariaLabel] =
    passed === null
      ? ["", "●", "Not marked"]
      : passed
        ? ["good", "✓", "Passed"]
        : ["bad", "✗", "Failed"];
  return make("span", { className: `sign ${tone}`, role: "img", ariaLabel }, symbol);
}

const PLAIN_TAGS =
  /^(p|br|hr|em|strong|s|code|pre|blockquote|[uo]l|li|h[1-6]|table|thead|tbody|t[rhd])$/;

/** A copy with only the tags that shape text, and no attribute. A task may come from anybody. */
export function plainMarkup(html: string): (Node | string)[] {
  const copy = (node: Node): (Node | string)[] => {
    if (!(node instanceof Element)) return node instanceof Text ? [node.data] : [];
    const inside = [...node.childNodes].flatMap(copy);
    if (node instanceof HTMLAnchorElement && /^https?:\/\//.test(node.getAttribute("href") ?? "")) {
      return [make("a", { href: node.href, target: "_blank", rel: "noreferrer" }, ...inside)];
    }
    return PLAIN_TAGS.test(node.localName) ? [make(node.localName as "p", {}, ...inside)] : inside;
  };
  return copy(new DOMParser().parseFromString(html, "text/html").body);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Shows the dialog, and gives the value of the button that closed it. */
export function answerOf(dialog: HTMLDialogElement): Promise<string> {
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) =>
    dialog.addEventListener("close", () => resolve(dialog.returnValue), { once: true }),
  );
}

/** Enter in one of the form's boxes takes what was typed, and does not press its first button. */
export function keepEnterInBoxes(form: HTMLElement): void {
  form.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !(event.target instanceof HTMLInputElement)) return;
    event.preventDefault();
    event.target.dispatchEvent(new Event("change"));
  });
}

export function onFileChosen(id: string, take: (file: File) => unknown): void {
  const input = find(`${id}-file`, "input");
  onClick(id, () => input.click());
  input.onchange = () => {
    const file = input.files?.[0];
    if (file) take(file);
    input.value = ""; // so that the same file can be chosen again
  };
}

export function saveFile(name: string, contents: BlobPart, type: string): void {
  const href = URL.createObjectURL(new Blob([contents], { type }));
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
