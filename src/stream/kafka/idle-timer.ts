import { createRequire } from "node:module";

interface RequestQueue {
  pending: unknown[];
  scheduleCheckPendingRequests(): void;
}

const { prototype }: { prototype: RequestQueue } = createRequire(import.meta.url)("kafkajs/src/network/requestQueue");
const schedule = prototype.scheduleCheckPendingRequests;

/** kafkajs 2.2.4 re-arms a 1 ms timer on each connection for ever. This arms it only while a request is waiting. */
export function stopIdleTimers(): void {
  prototype.scheduleCheckPendingRequests = function (this: RequestQueue) {
    if (this.pending.length > 0) schedule.call(this);
  };
}
