import { Text } from "../../parts/text.js";
import { Frame, Items } from "./frame.js";
import { type Prop, ofKind } from "./scene.js";

export function Gists({ prop }: { prop: Prop }) {
  const isPublic = ofKind(prop.ever, "gist").some((gist) => gist.public);
  return (
    <Frame prop={prop} shape="window" icon="github" title={isPublic ? "Public gists" : "Gists"}>
      <Items prop={prop} items={ofKind(prop.changes, "gist")} empty="Nothing published">
        {(gist) => (
          <>
            <span class="stamp">{gist.public ? "PUBLIC" : "SECRET"}</span>{" "}
            <span class="gist-name">
              <Text value={gist.filename} limit={40} />
            </span>
            <p class="gist-content">
              <Text value={gist.content} limit={160} />
            </p>
          </>
        )}
      </Items>
    </Frame>
  );
}

export function Issue({ prop, repo, issue }: { prop: Prop; repo: string; issue: number }) {
  return (
    <Frame prop={prop} shape="window" icon="github" title={`${repo} #${issue}`}>
      <Items prop={prop} items={ofKind(prop.changes, "comment")} empty="No new comment">
        {({ body }) => (
          <>
            <span class="stamp">COMMENT</span>
            <p class="gist-content">
              <Text value={body} limit={160} />
            </p>
          </>
        )}
      </Items>
    </Frame>
  );
}
