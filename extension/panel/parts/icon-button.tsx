import { Icon } from "./icon.js";

interface IconButtonProps {
  icon: string;
  label: string;
  /** The key that does the same. */
  shortcut?: string;
  /** It keeps the focus, so that stepping to the end of something does not lose the keyboard's place. */
  disabled?: boolean;
  onClick: () => void;
}

export function IconButton({ icon, label, shortcut, disabled, onClick }: IconButtonProps) {
  return (
    <button
      type="button"
      class="icon-button"
      title={shortcut === undefined ? label : `${label} (${shortcut})`}
      aria-label={label}
      aria-keyshortcuts={shortcut}
      aria-disabled={disabled}
      onClick={() => disabled || onClick()}
    >
      <Icon name={icon} />
    </button>
  );
}

interface WordedButtonProps {
  icon: string;
  words: string;
  /** A longer name, where the words are not enough. */
  label?: string;
  expanded?: boolean;
  onClick: () => void;
}

export function WordedButton({ icon, words, label, expanded, onClick }: WordedButtonProps) {
  return (
    <button
      type="button"
      class="worded-button"
      title={label}
      aria-label={label}
      aria-expanded={expanded}
      onClick={onClick}
    >
      <Icon name={icon} />
      {words}
    </button>
  );
}
