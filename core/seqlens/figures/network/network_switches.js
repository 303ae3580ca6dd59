// The switches that change the wiring. Each position is a trained model, or says why it is not.
import { goTo } from "../common/address.js";
import { html } from "../common/base.js";

function explain(place, { reason, link }) {
  const onclick = (event) => {
    event.preventDefault();
    goTo(link);
  };
  place.replaceChildren(`${reason} `, html("a", { href: link, onclick }, "Train one"));
}

export function switchBoard(switches, send) {
  const reason = html("p", { class: "reason", role: "status" });
  const position = (name, option) =>
    html(
      "button",
      {
        "aria-pressed": String(option.chosen),
        "aria-disabled": String(!option.changes),
        "data-focus": `${name}-${option.label}`,
        title: option.reason,
        onclick: () => (option.changes ? send("switch", option.changes) : explain(reason, option)),
      },
      option.label,
    );
  const group = ({ name, options }) =>
    html(
      "div",
      { class: "switch", role: "group", "aria-label": name },
      html("span", { class: "muted" }, name),
      options.map((option) => position(name, option)),
    );
  return html("div", { class: "switches" }, switches.map(group), reason);
}
