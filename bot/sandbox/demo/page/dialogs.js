import { blocks, text } from "./blocks.js";
import { $, bookmark, h } from "./dom.js";
import { command, user, watch } from "./store.js";

function show(dialog, title, body, buttons, onsubmit) {
  // The button that opened it may be redrawn meanwhile, and then the browser cannot return to it.
  if (!dialog.open) dialog.onclose = bookmark();
  dialog.replaceChildren(
    h("form", { onsubmit },
      h("header", {}, h("h2", {}, text(title))),
      h("div.body", {}, body),
      h("footer", {}, buttons)),
  );
  dialog.showModal();
}

/** Asks a button's "are you sure", if it has one, and then acts. */
export function confirming({ confirm }, act) {
  if (!confirm) return act();
  const dialog = $("#confirm");
  const buttons = [
    h("button", { type: "button", onclick: () => dialog.close() }, text(confirm.deny)),
    h("button.primary", {}, text(confirm.confirm)),
  ];
  show(dialog, confirm.title, text(confirm.text), buttons, (event) => {
    event.preventDefault();
    dialog.close();
    act();
  });
}

async function submit(event) {
  event.preventDefault();
  const form = event.target;
  const answer = await command("submit", { user: user(), entries: Object.fromEntries(new FormData(form)) });
  for (const output of form.querySelectorAll("output")) output.value = answer?.errors[output.name] ?? "";
}

const close = () => command("close", { user: user() });
$("#modal").addEventListener("cancel", close);

watch("modal", (view) => {
  if (!view) return $("#modal").close();
  const buttons = [
    h("button", { type: "button", onclick: close }, view.close?.text ?? "Cancel"),
    view.submit && h("button.primary", {}, text(view.submit)),
  ];
  show($("#modal"), view.title, blocks(view.blocks), buttons, submit);
});
