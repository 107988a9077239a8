// Recognises the steps of a login, and takes them.

const USERNAME = wordPattern("username");
const NOT_USERNAME = wordPattern("not_username");
const ONE_TIME_CODE = new RegExp(`${config.patterns.one_time_code}|(?<!${config.patterns.other_code})[ -]?code\\b`, "i");
const SIGN_IN = wordPattern("sign_in");
const NEXT_STEP = wordPattern("next_step");
const NOT_NEXT_STEP = wordPattern("not_next_step");

/** Finds the fields of the login step that the page shows. */
function loginFields() {
  const inputs = /** @type {Field[]} */ (elementsOf(document).filter((element) => element.matches("input:enabled:not([readonly])") && isVisible(element) && element.offsetWidth > 2));
  const passwords = inputs.filter((input) => input.type === "password" && input.autocomplete !== "one-time-code");
  // A form with two passwords registers a user or changes one.
  const password = passwords.find((input) => passwords.filter((other) => other.form === input.form).length === 1);
  const texts = inputs.filter((input) => input.matches(TEXT_FIELD) && input.type !== "search" && !NOT_USERNAME.test(purposeOf(input)));
  const before = password ? texts.filter((input) => input.form === password.form && inputs.indexOf(input) < inputs.indexOf(password)) : texts;
  const named = before.filter((input) => input.type === "email" || USERNAME.test(purposeOf(input)));
  const username = password ? (named.at(-1) ?? before.at(-1)) : named[0];
  const boxes = inputs.filter((input) => input.maxLength === 1);
  const code = inputs.find((input) => input !== password && (input.type === "password" || texts.includes(input)) && ONE_TIME_CODE.test(purposeOf(input)));
  return { username, password, code: boxes.length >= 6 ? boxes : code && code !== (password && username) ? [code] : [] };
}

/**
 * Finds the visible control that says one of the things wanted, the first of them for choice.
 * @param {ParentNode} root
 * @param {RegExp[]} wanted
 */
function controlLabelled(root, ...wanted) {
  const controls = elementsOf(root).filter((element) => element.matches(`${BUTTON}, a, [role=button], [onclick]`) && isVisible(element));
  const plain = controls.filter((control) => !NOT_NEXT_STEP.test(labelOf(control)));
  return wanted.map((words) => plain.find((control) => words.test(labelOf(control)))).find(Boolean);
}

/** Finds what leads from a page without fields to the next step. @param {boolean} begun */
const nextControl = (begun) =>
  begun ? controlLabelled(document, NEXT_STEP)
    : controlLabelled(document, SIGN_IN) ?? elementsOf(document).find((element) => element.matches(`${BUTTON}, a`) && isVisible(element) && SIGN_IN.test(labelOf(element)));

/** Submits in exactly one way, so that a password is never sent twice. @param {Field} field */
function submitFrom(field) {
  const containers = field.form ? [field.form] : ancestorsOf(field);
  const button = containers.map((container) => controlLabelled(container.shadowRoot ?? container, SIGN_IN, NEXT_STEP)).find(Boolean);
  const submitter = /** @type {HTMLElement[]} */ ([...(field.form?.elements ?? [])]).find((element) => element.matches(SUBMIT) && isVisible(element) && !NOT_NEXT_STEP.test(labelOf(element)));
  const chosen = button?.matches("a[href]") ? (submitter ?? button) : (button ?? submitter);
  if (chosen) click(chosen);
  else if (press(field, "Enter") && field.form) HTMLFormElement.prototype.requestSubmit.call(field.form);
}

/** @param {boolean} begun whether the password has been sent */
commands.loginStep = (begun) => {
  const { username, password, code } = loginFields();
  return {
    url: location.href, username: username ? `${username.type} ${purposeOf(username)}`.toWellFormed() : "",
    password: Boolean(password), code: code.length > 0, can_continue: Boolean(nextControl(begun)),
  };
};

/** Enters the values that are given, and submits them. @param {{username?: string, password?: string, code?: string}} values */
commands.submitLogin = async (values) => {
  const { username, password, code } = loginFields();
  /** @type {[Field | undefined, string | undefined][]} */
  const entries = [[username, values.username], [password, values.password]];
  code.forEach((box, i) => entries.push([box, code.length > 1 ? values.code?.[i] : values.code]));
  const given = entries.filter(([field, value]) => field && value);
  let submitted = false;
  const notice = () => (submitted = true);
  forgetTimers();
  // Some pages submit by themselves when the last digit is in.
  document.addEventListener("submit", notice, true);
  for (const [field, value] of given) enter(field, value);
  await pause(50);
  document.removeEventListener("submit", notice, true);
  const last = given.at(-1)?.[0];
  if (last?.isConnected && !submitted) submitFrom(last);
};

/** @param {boolean} begun */
commands.continueLogin = (begun) => {
  const control = nextControl(begun);
  forgetTimers();
  if (control) click(control);
};
