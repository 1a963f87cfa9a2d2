// A server that does not import heapweight, and leaks 8 KB for each request to /leak. Prints its port.
import { createServer } from "node:http";
import inspector from "node:inspector";

class Session {
  history = new Uint8Array(8000);
}
const sessions = Array.from({ length: 100 }, () => new Session());
const requestPaths = new Set();
if (process.env.AVAILABLE_BYTES) process.availableMemory = () => Number(process.env.AVAILABLE_BYTES);

const server = createServer((request, response) => {
  requestPaths.add(request.url);
  if (request.url === "/leak") sessions.push(new Session());
  response.end(JSON.stringify({ inspectorUrl: inspector.url() ?? null, requestPaths: [...requestPaths] }));
  // Never returns to the event loop.
  if (request.url === "/spin")
    setImmediate(() => {
      for (;;);
    });
});
server.listen(0, "127.0.0.1", () => console.log(server.address().port));
