
// What is typed is kept in the tab until the server says that it has received it, so neither
// another form, a link, a reload nor a server that is away loses it. A form names its drafts with
// `data-drafts`, and a field gives its stored text as `data-saved`.
const shelf = document.getElementById("shelf").dataset;

function withDrafts(change) {
  try {
    const drafts = new Map(JSON.parse(sessionStorage.getItem(shelf.name)));
    change(drafts);
    sessionStorage.setItem(shelf.name, JSON.stringify([...drafts]));
  } catch {
    // The browser's storage is full or switched off. The forms work without it.
  }
}

const draftKey = (field) => `${field.form.dataset.drafts} ${field.name}`;
const firstShown = (field) => field.form.elements[`was-${field.name}`];

function keepDraft(drafts, field) {
  const isUnsaved = field.value !== field.dataset.saved;
  field.classList.toggle("unsaved", isUnsaved);
  if (!isUnsaved) return drafts.delete(draftKey(field));
  const [form, was] = [field.form.dataset.drafts, firstShown(field)?.value];
  drafts.set(draftKey(field), { form, name: field.name, text: field.value, was });
}

function restoreDrafts(drafts) {
  for (const field of document.querySelectorAll("[data-saved]")) {
    const draft = drafts.get(draftKey(field));
    if (draft && field.value === field.dataset.saved && draft.text !== field.value) {
      field.value = draft.text;
      if (firstShown(field)) firstShown(field).value = draft.was;
      field.closest("details")?.setAttribute("open", "");
    }
    keepDraft(drafts, field);
  }
}

addEventListener("input", ({ target }) => {
  if ("saved" in target.dataset) withDrafts((drafts) => keepDraft(drafts, target));
});

// A button that saves nothing has `data-keeps`: "typed", or "all" if it deletes the stored text.
addEventListener("submit", ({ target: form, submitter }) => {
  const keeps = submitter?.dataset.keeps;
  withDrafts((drafts) => {
    for (const field of form.querySelectorAll("[data-saved]")) {
      if (keeps === "all") field.dataset.saved = "";
      keepDraft(drafts, field);
    }
    for (const draft of drafts.values()) draft.sent = !keeps && draft.form === form.dataset.drafts;
  });
});

// What was typed on the form's other pages goes with it.
addEventListener("formdata", ({ target: form, formData }) => {
  withDrafts((drafts) => {
    for (const draft of drafts.values()) {
      if (draft.form !== form.dataset.drafts || formData.has(draft.name)) continue;
      formData.set(draft.name, draft.text);
      formData.set(`was-${draft.name}`, draft.was ?? "");
    }
  });
}, true);

withDrafts((drafts) => {
  const refused = [...document.querySelectorAll("[data-refused]")].map((to) => to.dataset.refused);
  for (const [key, draft] of drafts) {
    if (draft.sent && shelf.received && !refused.includes(draft.name)) drafts.delete(key);
    draft.sent = false;
  }
  restoreDrafts(drafts);
});
if (shelf.received) history.replaceState(null, "", shelf.received + location.hash);
new MutationObserver(() => withDrafts(restoreDrafts)).observe(document.getElementById("main"), {
  childList: true,
});

// A download takes the filters as they stand, so the list must come to show the same.
addEventListener("submit", async ({ target: form, submitter }) => {
  if (form.id !== "filters" || submitter?.name !== "list") return;
  const chosen = new URLSearchParams(new FormData(form));
  const searched = new URLSearchParams(location.search);
  const isSearched = ({ name }) => (chosen.get(name) ?? "") === (searched.get(name) ?? "");
  if ([...form.querySelectorAll("[name]")].every(isSearched)) return;
  try {
    const response = await fetch(`?${chosen}`);
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    for (const id of ["count", "list"]) {
      document.getElementById(id).replaceChildren(...page.getElementById(id).childNodes);
    }
    history.replaceState(null, "", response.url);
  } catch {
    // The download fails too, and says why.
  }
});
