// @ts-check
// Every page works without this script, which only adds conveniences.
"use strict";

/** @type {(root: ParentNode, selector: string) => HTMLElement[]} */
const all = (root, selector) => [.../** @type {NodeListOf<HTMLElement>} */ (root.querySelectorAll(selector))];

/** Shows times in the reader's zone, and the buttons that need a script.
 * @param {ParentNode} root */
function enhance(root) {
  for (const time of all(root, "time[datetime]")) {
    time.title ||= time.textContent ?? "";
    time.textContent = new Date(time.getAttribute("datetime") ?? "").toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  }
  for (const control of all(root, "[data-copy], [data-select-all]")) control.hidden = false;
}

/** An element with data-when="ID" data-is="a b" shows only while the control with that id has one of those values. */
function showWhatApplies() {
  for (const part of all(document, "[data-when]")) {
    const control = /** @type {HTMLSelectElement} */ (document.getElementById(part.dataset.when ?? ""));
    part.hidden = !(part.dataset.is ?? "").split(" ").includes(control.value);
  }
}

/** While the page has an element with data-live, its elements with data-refresh and an id are kept current. */
async function keepLive() {
  for (let wait = 1000; document.querySelector("[data-live]"); wait = Math.min(wait * 1.2, 5000)) {
    await new Promise((resolve) => setTimeout(resolve, wait));
    if (document.hidden) continue;
    const address = document.querySelector("[data-live]")?.getAttribute("data-live") || location.href;
    const response = await fetch(address, { headers: { Accept: "text/html" } }).catch(() => null);
    if (response?.redirected) return location.reload();
    if (!response?.ok) continue;
    const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
    enhance(fresh);
    for (const region of all(document, "[data-refresh][id]")) replace(region, fresh.getElementById(region.id));
    showWhatApplies();
  }
}

/** Keeps the keyboard's place, and the region itself, so that a screen reader hears what changed in it.
 * @param {HTMLElement} region
 * @param {HTMLElement | null} fresh */
function replace(region, fresh) {
  if (!fresh || fresh.innerHTML === region.innerHTML) return;
  const focused = region.contains(document.activeElement) ? document.activeElement?.outerHTML : null;
  const drafts = draftsOf(region);
  region.replaceChildren(...fresh.childNodes);
  restore(region, drafts);
  all(region, "a, button, input, select, textarea").find((control) => control.outerHTML === focused)?.focus();
}

document.addEventListener("click", async (event) => {
  const button = /** @type {HTMLElement} */ (event.target);
  const text = button.matches("[data-copy]") ? button.previousElementSibling : null;
  if (!text) return;
  getSelection()?.selectAllChildren(text);
  // Without HTTPS there is no clipboard, and the text is left selected.
  const copied = await navigator.clipboard?.writeText(text.textContent ?? "").then(() => true, () => false);
  button.textContent = copied ? "Copied" : "Selected";
});

document.addEventListener("change", (event) => {
  const control = /** @type {HTMLInputElement} */ (event.target);
  if (control.matches("[data-select-all]") && control.form) {
    for (const box of all(control.form, "tbody input[type=checkbox]")) /** @type {HTMLInputElement} */ (box).checked = control.checked;
  }
  showWhatApplies();
});

// A form with data-confirm asks first, and no form is posted twice by a double click.
document.addEventListener("submit", (event) => {
  const form = /** @type {HTMLFormElement} */ (event.target);
  const isRepeat = Date.now() - Number(form.dataset.sentAt ?? 0) < 2000;
  if (isRepeat || (form.dataset.confirm && !confirm(form.dataset.confirm))) event.preventDefault();
  else if (form.method === "post") form.dataset.sentAt = String(Date.now());
  if (!event.defaultPrevented && form.matches("[data-keep-secrets]")) {
    event.preventDefault();
    submitKeepingSecrets(form);
  }
});

/** The server never sends a secret back. So when it refuses the form, they are carried over from the old one here.
 * @param {HTMLFormElement} form */
async function submitKeepingSecrets(form) {
  const body = new URLSearchParams([...new FormData(form)].map(([name, value]) => [name, String(value)]));
  form.inert = true;
  // The session may have been renewed in another tab, with another token.
  const current = await fetch(location.href, { headers: { Accept: "text/html" } }).then((reply) => reply.text(), () => "");
  const token = new DOMParser().parseFromString(current, "text/html").querySelector("[name=csrf_token]")?.getAttribute("value");
  if (token) body.set("csrf_token", token);
  const response = await fetch(form.action, { method: "POST", body, headers: { Accept: "text/html" } }).catch(() => null);
  form.inert = false;
  if (response?.redirected && new URL(response.url).pathname === "/sign-in") return alert("Your session has ended. Sign in again in another tab, and then send this form again.");
  if (response?.redirected) return location.assign(response.url);
  const fresh = new DOMParser().parseFromString((await response?.text()) ?? "", "text/html").querySelector("main");
  if (!fresh?.querySelector("[data-keep-secrets]")) return alert(fresh?.querySelector("p")?.textContent ?? "The service did not answer. Try again.");
  const secrets = /** @type {HTMLInputElement[]} */ (all(form, "[type=password], [data-secret]"));
  document.querySelector("main")?.replaceChildren(...fresh.childNodes);
  for (const secret of secrets) /** @type {HTMLInputElement} */ (document.getElementById(secret.id)).value = secret.value;
  showWhatApplies();
  scrollTo(0, 0);
  showRefused();
}

/** @typedef {HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement} Control */
/** @typedef {Record<string, {drawn: string, typed: string}>} Drafts */

/** @type {(control: Control) => control is HTMLInputElement} */
const isBox = (control) => control.type === "checkbox" || control.type === "radio";

/** The fields of the posted forms that have not been sent, without secrets, by form and name.
 * @param {ParentNode} root
 * @returns {[string, Control][]} */
function draftFields(root) {
  return /** @type {Control[]} */ (all(root, "form[method=post] [name]:not([type=hidden], [type=password], [data-secret], button)"))
    .filter((control) => !control.form?.dataset.sentAt)
    .map((control) => [[control.form?.getAttribute("action")?.split("?")[0], control.name, isBox(control) ? control.value : ""].join(" "), control]);
}

/** What the server put in a field.
 * @param {Control} control */
function drawnValue(control) {
  if (control instanceof HTMLSelectElement) return ([...control.options].find((option) => option.defaultSelected) ?? control.options[0])?.value ?? "";
  return isBox(control) ? String(control.defaultChecked) : control.defaultValue;
}

/** What has been typed or chosen, and not sent.
 * @param {ParentNode} root
 * @returns {Drafts} */
function draftsOf(root) {
  const drafts = draftFields(root).map(([key, control]) => /** @type {const} */ ([key, { drawn: drawnValue(control), typed: isBox(control) ? String(control.checked) : control.value }]));
  return Object.fromEntries(drafts.filter(([, draft]) => draft.typed !== draft.drawn));
}

/** A choice gives way to a value that has changed meanwhile. A text is kept, with that value below it.
 * @param {ParentNode} root
 * @param {Drafts} drafts */
function restore(root, drafts) {
  for (const [key, control] of draftFields(root)) {
    const draft = drafts[key], drawn = drawnValue(control);
    if (!draft || draft.typed === drawn) continue;
    if (draft.drawn !== drawn) {
      if (isBox(control) || control instanceof HTMLSelectElement) continue;
      control.after(Object.assign(document.createElement("small"), { className: "error", textContent: `Meanwhile this was changed to “${drawn}”.` }));
    }
    if (isBox(control)) control.checked = draft.typed === "true";
    else control.value = draft.typed;
  }
}

/** Carries what was typed into one form over to the next page, as when another form's button is pressed. */
function keepDrafts() {
  addEventListener("pagehide", () => sessionStorage.setItem("drafts", JSON.stringify(draftsOf(document))));
  restore(document, JSON.parse(sessionStorage.getItem("drafts") ?? "{}"));
  sessionStorage.removeItem("drafts");
}

/** Tells the service the reader's time zone, for pickers and date fields. A page that was drawn in another is got again. */
function shareZone() {
  const zone = Intl.DateTimeFormat().resolvedOptions().timeZone, isKnown = () => document.cookie.split("; ").includes(`assay_zone=${zone}`);
  if (isKnown()) return;
  document.cookie = `assay_zone=${zone}; path=/; max-age=31536000; samesite=lax`;
  if (isKnown() && (document.body.dataset.zone ?? zone) !== zone) location.reload();
}

/** Leads to the field that a refusal blames. */
function showRefused() {
  const field = all(document, "[aria-invalid]")[0];
  for (const section of all(document, "details")) if (section.contains(field ?? null)) section.setAttribute("open", "");
  field?.focus();
}

shareZone();
keepDrafts();
enhance(document);
showWhatApplies();
showRefused();
keepLive();
