// What every page gets: local times, and menus and notices that close.

const localTime = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "short" });

function showLocalTimes() {
  for (const time of document.querySelectorAll("time[datetime*=T]")) {
    time.title = time.textContent;
    time.textContent = localTime.format(new Date(time.dateTime));
  }
}

showLocalTimes();
document.addEventListener("swapped", showLocalTimes);

document.addEventListener("click", (event) => {
  event.target.closest(".dismiss")?.closest(".toast").remove();
  for (const menu of document.querySelectorAll("details.menu[open]")) {
    if (!menu.contains(event.target)) menu.open = false;
  }
});

// A long list of subjects would send more fields than the server takes.
document.addEventListener("formdata", ({ formData }) => {
  const chosen = formData.getAll("status").filter(Boolean);
  formData.delete("status");
  for (const choice of chosen) formData.append("status", choice);
});
