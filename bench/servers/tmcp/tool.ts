import * as v from "valibot";
import { descriptions, statuses } from "../work.ts";

export default (name: string, description: string) => ({
  name,
  description,
  schema: v.object({
    query: v.pipe(v.string(), v.minLength(1), v.maxLength(200), v.description(descriptions.query)),
    limit: v.pipe(
      v.number(),
      v.integer(),
      v.minValue(1),
      v.maxValue(1000),
      v.description(descriptions.limit),
    ),
    status: v.pipe(v.picklist(statuses), v.description(descriptions.status)),
    tags: v.pipe(v.array(v.string()), v.description(descriptions.tags)),
    archived: v.optional(v.pipe(v.boolean(), v.description(descriptions.archived))),
  }),
  outputSchema: v.object({
    query: v.string(),
    hits: v.array(
      v.object({ id: v.number(), title: v.string(), score: v.number(), starred: v.boolean() }),
    ),
  }),
});
