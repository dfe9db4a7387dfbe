import type { JSONRPCNotification, ServerEvent } from "@modelcontextprotocol/server";
import type { Caller } from "../../runtime/caller.ts";
import { isRecord } from "../../runtime/codecs/json.ts";
import type { Change, Core } from "../core.ts";
import { catalogOf } from "../wire/catalog.ts";

export function noticeOf(change: Change): JSONRPCNotification {
  return "uri" in change
    ? { jsonrpc: "2.0", method: "notifications/resources/updated", params: { uri: change.uri } }
    : { jsonrpc: "2.0", method: `notifications/${change.list}s/list_changed` };
}

export function eventOf(change: Change): ServerEvent {
  return "uri" in change
    ? { kind: "resource_updated", uri: change.uri }
    : { kind: `${change.list}s_list_changed` };
}

/** A `subscriptions/listen` less the resources that its caller may not read. */
export function narrowListen<Message>(core: Core, caller: Caller, message: Message): Message {
  if (!isRecord(message) || !isRecord(message.params)) return message;
  const { params } = message;
  const { notifications } = params;
  if (!isRecord(notifications) || !Array.isArray(notifications.resourceSubscriptions)) {
    return message;
  }
  const catalog = catalogOf(core);
  // What is no URI stays, for the SDK to refuse.
  const resourceSubscriptions = notifications.resourceSubscriptions.filter(
    (uri: unknown) => typeof uri !== "string" || catalog.mayWatch(caller, uri),
  );
  const narrowed = { ...notifications, resourceSubscriptions };
  return { ...message, params: { ...params, notifications: narrowed } };
}
