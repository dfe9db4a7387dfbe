import type { Mention, Notes } from "../../../model/shape.ts";
import { tagOf, tagsOf } from "../../../model/tags.ts";
import { descriptionOf, nearMisses } from "../../comments/docs.ts";
import type { Comment, Session } from "../session.ts";

/** A longer example is for a programmer, and would crowd a schema. */
const longestExample = 200;

/** What the comment on a value or a type says, apart from constraints and defaults. */
export function notesFrom(session: Session, { node, docs }: Comment): Notes {
  if (docs.tags.length === 0 && docs.summary === "") return {};
  const isOwn = session.isOwn(node);
  if (isOwn) for (const diagnostic of nearMisses(docs)) session.report(diagnostic);
  const mention = (name: "header" | "complete"): Mention | undefined => {
    const tag = isOwn ? tagOf(docs, name) : undefined;
    return tag && { name: tag.value, span: tag.span };
  };
  const [header, complete] = [mention("header"), mention("complete")];
  const description = descriptionOf(docs, session.link);
  const title = tagOf(docs, "title")?.value;
  const examples = tagsOf(docs, "example")
    .map(({ value }) => value.replaceAll(/^```\w*\s*|\s*```$/g, ""))
    .filter((text) => text !== "" && (isOwn || text.length <= longestExample));
  return {
    ...(description && { description }),
    ...(title && { title }),
    ...(examples.length > 0 && { examples }),
    ...(header && { header }),
    ...(complete && { complete }),
    ...(tagOf(docs, "hidden") && { hidden: true }),
  };
}
