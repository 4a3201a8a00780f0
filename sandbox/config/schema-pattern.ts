/** A pattern written for another language may escape more, as in `\_`, than the `u` flag permits. */
export function patternOf(source: string): RegExp {
  try {
    return new RegExp(source, "u");
  } catch {
    return new RegExp(source);
  }
}
