import { specTypeSchemas } from "@modelcontextprotocol/server";

/** What a client must send back for each kind of question. */
export const answerSchemas = {
  "elicitation/create": specTypeSchemas.ElicitResult,
  "sampling/createMessage": specTypeSchemas.CreateMessageResultWithTools,
  "roots/list": specTypeSchemas.ListRootsResult,
};
