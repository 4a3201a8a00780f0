// Loaded into the sandbox. On a signal it sends rows as the sandbox's own feed does, faster than a gate could judge.
const { entries, perSecond, seconds } = require("./plan.json");

const BATCH_MS = 30;
const total = perSecond * seconds;

process.on("SIGUSR2", () => {
  const start = performance.now();
  let sent = 0;
  const timer = setInterval(() => {
    const due = Math.min(total, ((performance.now() - start) / 1000) * perSecond);
    const batch = [];
    for (; sent < due; sent++) {
      const { row, kept } = entries[sent % entries.length];
      const turnId = `turn-${Math.floor(sent / entries.length)}`;
      batch.push({ row: { ...row, id: `${sent}`, turnId, tool: sent === total - 1 ? "last" : row.tool }, kept });
    }
    process.send({ event: "calls", payload: { source: "workspace", entries: batch } });
    if (sent === total) clearInterval(timer);
  }, BATCH_MS);
});
