// The live preview, and a warning before unsaved text is left. Pages work without either.
const form = document.getElementById("work");
let unsaved = form.hasAttribute("data-unsaved");
form.addEventListener("input", () => { unsaved = true; });
form.addEventListener("submit", () => { unsaved = false; });
addEventListener("beforeunload", (event) => { if (unsaved) event.preventDefault(); });
form.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
});

for (const box of form.querySelectorAll("[data-part]")) {
  const preview = document.getElementById(`${box.id}-preview`);
  let timer;
  const update = async () => {
    const text = box.value;
    const body = new URLSearchParams({ token: form.elements.token.value, part: box.dataset.part, text });
    const reply = await fetch(form.dataset.preview, { method: "POST", body }).catch(() => null);
    const html = reply?.ok ? await reply.text() : null;
    if (text !== box.value) return;
    if (reply?.status === 429) {
      timer = setTimeout(update, 1000);
      return;
    }
    preview.innerHTML = html ?? "<p class='muted'>No preview just now.</p>";
    preview.classList.remove("stale");
  };
  box.addEventListener("input", () => {
    preview.classList.add("stale");
    clearTimeout(timer);
    timer = setTimeout(update, 200);
  });
}
