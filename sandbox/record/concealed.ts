const LABEL = /\[secret [^\]]+\]/;

/** Whether a label may stand in it for a secret. Such a value is fit to show, and not to judge or send. */
export function holdsConcealed(value: unknown): boolean {
  return LABEL.test(JSON.stringify(value) ?? "");
}
