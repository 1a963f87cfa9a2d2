// Each request adds to a bounded cache, which is not a leak, and to a log that is never trimmed, which is.
import { findLeaks } from "heapweight/heap";

const sessions = new Map();
const auditLog = [];
let requestCount = 0;

function handleRequest() {
  const id = requestCount++;
  sessions.set(id % 50, { id, token: new Uint8Array(20_000) });
  auditLog.push({ id, body: new Uint8Array(8000) });
}

console.log(await findLeaks(handleRequest));
