// Reads what a control says about itself, so that the write policy can judge it before it is activated.

const DIALOG = "dialog, [role=dialog], [role=alertdialog], [aria-modal=true], .modal";
const DISMISS = wordPattern("dismiss");
const CONFIRM = wordPattern("confirm");

/** Some fonts draw a word, such as "send", as an icon. */
const ICON = "[class*=material-icons], [class*=material-symbols], mat-icon, md-icon";

/** Gives a control's text without the words of its icons, unless it has no other. @param {HTMLElement} element */
function textOf(element) {
  const whole = element.innerText || element.textContent;
  const words = [...element.querySelectorAll(ICON)].reduce((text, icon) => text.replace(normaliseSpace(icon.textContent), ""), whole);
  return /\p{L}/u.test(words) ? words : whole;
}

/** @param {HTMLElement} element */
function labelOf(element) {
  const field = /** @type {Field} */ (element);
  const text = element.matches("input[type=submit],input[type=button]") ? field.value
    : element.matches(FIELD) ? field.labels?.[0]?.textContent || field.placeholder
    : textOf(element);
  const described = element.getAttribute("aria-label") || element.getAttribute("title") || element.getAttribute("alt") || element.querySelector("img[alt]")?.getAttribute("alt");
  return normaliseSpace(/\p{L}/u.test(text ?? "") ? text : described || text).slice(0, 100).toWellFormed();
}

/** Gives the names by which an icon is drawn. @param {HTMLElement} element */
function iconNames(element) {
  return [element, ...element.querySelectorAll("i, svg, use, img, span")].slice(0, 6).flatMap((part) => [
    ...part.classList,
    ...["data-icon", "data-testid", "href", "src"].map((name) => part.getAttribute(name)?.split(/[/#]/).pop() ?? ""),
  ]);
}

/** Gives the question that a button such as "OK" answers. @param {HTMLElement} element */
function questionOf(element) {
  const ancestors = ancestorsOf(element);
  // Outside a dialog, it is the nearest text that is more than a row of buttons.
  const asking = ancestors.find((ancestor) => ancestor.matches(DIALOG)) ?? ancestors.slice(0, 3).find((ancestor) => normaliseSpace(ancestor.textContent).length > 20);
  const parts = document.createTreeWalker(asking ?? element, NodeFilter.SHOW_TEXT);
  let question = "";
  while (parts.nextNode() && question.length < 300) {
    if (!parts.currentNode.parentElement?.closest("button, a, script, style")) question += ` ${parts.currentNode.textContent}`;
  }
  return question;
}

/**
 * Lists everything besides the label that hints at what a control does.
 * @param {HTMLElement} element
 * @param {string} label
 */
function hintsOf(element, label) {
  const named = ["aria-label", "title", "id", "name", "data-action", "data-method", "data-testid"].map((name) => element.getAttribute(name));
  const code = [...element.attributes].filter(({ name, value }) => BINDING.test(name) || /^javascript:/i.test(value)).map(({ value }) => value);
  const called = code.flatMap((source) => source.match(/[\w$]+(?=\s*\(|\s*$)/g) ?? []).filter((name) => !/^(?:clear(?:Timeout|Interval)|remove(?:Class|Attribute|Child)?)$/.test(name));
  const handlers = [...handlersOf(element).values()].map((source) => /^(?:async\s+)?(?:function\s+)?([\w$]{3,})\s*\([^)]*\)\s*\{/.exec(source)?.[1]);
  const choices = fieldsNear(element).filter((field) => field.matches("select")).map((select) => choiceOf(select)?.text);
  const hints = [...named, ...called, ...handlers, ...choices, element.querySelector(ICON)?.textContent];
  if (!/\p{L}{2}/u.test(element.textContent ?? "") && !element.matches(FIELD)) hints.push(...iconNames(element));
  if (CONFIRM.test(label)) hints.push(questionOf(element));
  // A click bubbles, so it activates whatever holds the control too.
  const holder = element.parentElement?.closest("button, a, [role=button], [role=menuitem], [onclick]");
  if (holder) hints.push(labelOf(/** @type {HTMLElement} */ (holder)), holder.getAttribute("aria-label"));
  for (const listening of ancestorsOf(element).slice(0, 3).filter((ancestor) => !ancestor.matches("html, body") && handlersOf(ancestor).size > 0)) {
    hints.push([...listening.childNodes].map((node) => (node.nodeType === Node.TEXT_NODE ? node.textContent : "")).join(" "));
  }
  return [...new Set(hints.map((hint) => normaliseSpace(hint).slice(0, 300).toWellFormed()))].filter(Boolean);
}
