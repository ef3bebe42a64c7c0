// A button that copies text.

import { el } from "./api.js";
import { addWords, t } from "./i18n.js";

addWords({
  "copy.copy": ["Copy", "複製"],
  "copy.link": ["Copy link", "複製連結"],
  "copy.done": ["Copied", "已複製"],
});

const SHOWN_MS = 1500;

export function copyButton(text, key = "copy.copy") {
  const button = el(
    "button",
    { type: "button", class: "button", "data-t": key, "aria-live": "polite" },
    t(key),
  );
  button.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(text());
    } catch {
      // Browsers keep the clipboard from a page that came over plain HTTP from another machine.
      prompt(t(key), text());
      return;
    }
    button.textContent = t("copy.done");
    setTimeout(() => (button.textContent = t(key)), SHOWN_MS);
  });
  return button;
}
