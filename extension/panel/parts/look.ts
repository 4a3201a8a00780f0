/** How a state is drawn. It always has an icon and a word, so colour is never the only signal. */
export interface Look {
  label: string;
  icon: string;
  tone: "good" | "bad" | "warn" | "plain";
  /** One sentence that explains the label. */
  meaning: string;
}
