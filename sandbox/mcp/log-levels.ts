export const LOG_LEVELS = ["debug", "info", "notice", "warning", "error", "critical", "alert", "emergency"];

export function isLogLevel(level: unknown): level is string {
  return LOG_LEVELS.includes(level as string);
}

/** Whether someone who asked for `least` and above gets a message of this level. With no `least`, they get none. */
export function reaches(level: unknown, least: string | undefined): boolean {
  return least !== undefined && LOG_LEVELS.indexOf(level as string) >= LOG_LEVELS.indexOf(least);
}
