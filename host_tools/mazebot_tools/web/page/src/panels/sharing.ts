// Shows a link, to be copied.

import { answerOf, find } from "../dom";

export async function showLink(link: string, about: string): Promise<void> {
  const box = find("link", "input");
  box.value = link;
  find("about-link").textContent = about;
  find("copied").textContent = "";
  find("copy").onclick = () => {
    box.select();
    Promise.resolve()
      .then(() => navigator.clipboard.writeText(box.value))
      .then(
        () => (find("copied").textContent = "Copied."),
        () => (find("copied").textContent = "Press Ctrl+C to copy it."),
      );
  };
  await answerOf(find("sharing", "dialog"));
}
