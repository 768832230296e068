import type { Section } from "../../app/contract/screen.ts";
import { isShown } from "../actions/declarations.ts";

/** Only their label is read, and any part of them marked `data-readable`. Side panels hold files and chat. */
const PRIVATE = "[data-private], [data-terminal], [role=log], [role=listbox], [cmdk-root], aside, iframe";
const CONTROL =
  "button, a[href], input, select, textarea, summary, [role=tab], [role^=menuitem], [role=switch], [role=checkbox]";
const GROUP = "li[aria-label], fieldset, table[aria-label], nav[aria-label], ul[aria-label]";
const STATES = ["selected", "checked", "pressed", "expanded", "current"];
const MAX_ANCHOR_CHARS = 40;

/** Something that can be highlighted, by any of its names. */
export interface Mark {
  names: string[];
  element: Element;
}

const squeezed = (text: string) => text.replace(/\s+/g, " ").trim();
const isBoxless = (element: Element) => getComputedStyle(element).display === "contents";
const isHidden = (element: Element) => element.ariaHidden === "true" || !(isShown(element) || isBoxless(element));

/** As `textContent`, without what is hidden, private or typed. */
function textIn(node: Node): string {
  if (node instanceof Text) return node.data;
  if (!(node instanceof Element) || node.matches(`${PRIVATE}, textarea, select`) || isHidden(node)) return "";
  return ` ${[...node.childNodes].map(textIn).join("")} `;
}

export function nameOf(element: Element): string {
  const labels = "labels" in element ? [...((element as HTMLInputElement).labels ?? [])] : [];
  const legend = element.querySelector(":scope > legend");
  const named = element.matches(GROUP) ? (legend ? [legend] : []) : labels.length > 0 ? labels : [element];
  return squeezed(element.ariaLabel ?? named.map(textIn).join(" "));
}

/** A key can be pasted anywhere, so typed text is read only where it is a number or its form is declared. */
function typedIn(field: HTMLInputElement | HTMLTextAreaElement, declared: Element[]): string {
  if (field.type === "password") return "(never read)";
  const isNumber = /^[\d.,]{0,12}$/.test(field.value);
  const isOpen = isNumber || declared.some((element) => element.matches("form") && element.contains(field));
  return isOpen ? `= ${JSON.stringify(field.value)}` : "(filled in; not read)";
}

function describeControl(control: Element, name: string, declared: Element[]): string {
  const states = STATES.filter((state) => control.getAttribute(`aria-${state}`) === "true");
  if (control.matches(":checked")) states.push("checked");
  if (control.matches(":disabled")) states.push("disabled");
  let kind = control.role ?? (control.matches("a") ? "link" : "button");
  if (control instanceof HTMLSelectElement) {
    kind = "list";
    states.unshift(`= ${JSON.stringify(control.selectedOptions[0]?.text ?? "")}`);
  } else if (control instanceof HTMLInputElement || control instanceof HTMLTextAreaElement) {
    kind = /^(radio|checkbox)$/.test(control.type) ? control.type : "field";
    if (kind === "field") states.unshift(typedIn(control, declared));
  }
  return `[${[kind, JSON.stringify(name), ...states].join(" ")}]`;
}

/** One part of the window as text. Of its attributes, only labels and states are read. */
export function outline(root: Element, declared: Element[]): { sections: Section[]; marks: Mark[] } {
  let section: Section = { anchor: "top", title: "Top", level: 1, lines: [] };
  const sections = [section];
  const marks: Mark[] = [];
  const uses = new Map([section.anchor, "act", "terminal"].map((anchor) => [anchor, 1]));
  let line = "";

  function endLine() {
    if (line.trim()) section.lines.push(squeezed(line));
    line = "";
  }

  function anchorFor(element: Element, title: string): string {
    // An anchor is changed text, in which the host would no longer recognise a key. Long words are left out.
    const words = title.split(" ").filter((word) => word.length < 12 || /^[A-Z]?[a-z-]{0,22}$/.test(word));
    const slug =
      words
        .join(" ")
        .toLowerCase()
        .match(/[\p{L}\p{N}]+/gu)
        ?.join("-")
        .slice(0, MAX_ANCHOR_CHARS) ?? "part";
    const count = (uses.get(slug) ?? 0) + 1;
    uses.set(slug, count);
    const anchor = count === 1 ? slug : `${slug}~${count}`;
    marks.push({ names: [anchor, title], element });
    return anchor;
  }

  function visitPrivate(element: Element) {
    if (element.matches("[data-terminal]"))
      line += ' The terminal is open. To read it, ask for the section "terminal". ';
    else if (element.ariaLabel) line += ` ${element.ariaLabel} (not read) `;
    for (const readable of element.querySelectorAll("[data-readable]")) visit(readable);
  }

  function visit(node: Node, inRow = false): void {
    if (node instanceof Text) line += node.data;
    if (!(node instanceof Element) || (node !== root && isHidden(node))) return;
    if (node.matches(PRIVATE)) visitPrivate(node);
    else if (node.matches(CONTROL)) {
      const name = nameOf(node);
      marks.push({ names: [name], element: node });
      line += ` ${describeControl(node, name, declared)} `;
    } else if (/^H[1-6]$/.test(node.tagName)) {
      endLine();
      const title = nameOf(node);
      section = { anchor: anchorFor(node, title), title, level: Number(node.tagName[1]), lines: [] };
      sections.push(section);
    } else if (node instanceof HTMLLabelElement && node.control) {
      if (node.contains(node.control)) visit(node.control);
    } else if (node.role === "img" || node instanceof SVGElement) line += ` ${node.ariaLabel ?? ""} `;
    else if (!node.matches("legend")) visitContainer(node, inRow);
  }

  /** A list's item and a table's row are a line each, whatever they hold. */
  function visitContainer(element: Element, inRow: boolean) {
    const isRow = element.matches("li, tr, dl > div");
    const title = element.matches(GROUP) ? nameOf(element) : "";
    const breaks = isRow || title !== "" || (!inRow && element.matches("div, p, section, header, pre, form"));
    if (breaks) endLine();
    const anchor = title && `{#${anchorFor(element, title)}}`;
    if (title)
      line = element.textContent.startsWith(title) && !element.querySelector("legend") ? anchor : `${title} ${anchor}:`;
    if (element.role === "alert") line += "Alert:";
    line += element.matches("td") ? " | " : " ";
    for (const child of element.childNodes) visit(child, inRow || isRow);
    if (breaks) endLine();
    else line += " ";
  }

  visit(root);
  endLine();
  return { sections: sections.filter(({ lines }, index) => index > 0 || lines.length > 0), marks };
}
