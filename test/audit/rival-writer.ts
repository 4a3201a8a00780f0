// A process that tries to lock each file it is sent, and keeps what it gets.
import { LogInUseError, lockForWriting } from "../../sandbox/audit/lock.js";

process.on("message", (file) => {
  try {
    lockForWriting(file);
    process.send("writer");
  } catch (error) {
    process.send(error instanceof LogInUseError ? "refused" : String(error));
  }
});
process.send("ready");
