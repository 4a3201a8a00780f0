/** A codicon. It is always decoration: the words beside it carry the meaning. */
export function Icon({ name }: { name: string }) {
  return <span class={`codicon codicon-${name}`} aria-hidden="true" />;
}
