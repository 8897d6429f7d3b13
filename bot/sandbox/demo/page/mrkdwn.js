import { h, keyed } from "./dom.js";
import { state } from "./store.js";

const ENTITIES = { "&amp;": "&", "&lt;": "<", "&gt;": ">" };
const STYLES = { "*": "strong", _: "em", "~": "s" };
// As in Slack, a style's marks count only at the edge of a word.
const SPAN = /<([^<>]+)>|`([^`\n]+)`|(?<![\p{L}\p{N}])([*_~])(?!\s)((?:<[^<>]+>|[^\n<])+?)\3(?![\p{L}\p{N}])/gu;

const decode = (text) => text.replace(/&(?:amp|lt|gt);/g, (entity) => ENTITIES[entity]);

export function mrkdwn(text) {
  return text.split(/((?:^(?:>|&gt;).*\n?)+)/m).map((part, index) =>
    index % 2 ? h("blockquote", {}, spans(part.replace(/^(?:>|&gt;) ?/gm, ""))) : spans(part),
  );
}

function spans(text) {
  const nodes = [];
  let done = 0;
  for (const found of text.matchAll(SPAN)) {
    const [whole, inBrackets, code, mark, styled] = found;
    nodes.push(decode(text.slice(done, found.index)));
    if (inBrackets) nodes.push(token(inBrackets));
    else nodes.push(code ? h("code", {}, decode(code)) : h(STYLES[mark], {}, spans(styled)));
    done = found.index + whole.length;
  }
  return [...nodes, decode(text.slice(done))];
}

function token(inside) {
  const [target, label] = inside.split(/\|(.*)/s).map(decode);
  const name = label ?? state.cast.names[target.slice(1)];
  if (target.startsWith("!date")) return label;
  if (target.startsWith("!subteam")) return h("span.mention", {}, label ?? "@leads");
  if (/^[@#!]/.test(target)) return h("span.mention", {}, target[0] === "#" ? "#" : "@", name ?? target.slice(1));
  return link(target, label ?? target);
}

/** A link to a message scrolls to it. Only web and mail addresses are followed. */
export function link(address, label) {
  const message = address.match(/\/archives\/\w+\/p(\d+)/);
  if (message) return keyed(address, h("a", { href: `#p${message[1]}` }, label));
  if (!/^(https?|mailto):/.test(address)) return label;
  return keyed(address, h("a", { href: address, target: "_blank", rel: "noreferrer" }, label));
}
